# SPDX-License-Identifier: Apache-2.0
# What the samples and the benchmark share.
add_library(oclfeat_samples_common STATIC
  device.cpp display.cpp files.cpp number_order.cpp outputs.cpp program.cpp time_table.cpp)
target_include_directories(oclfeat_samples_common PUBLIC ..)
target_link_libraries(oclfeat_samples_common
  PUBLIC oclfeat::oclfeat opencv_imgcodecs PRIVATE CLI11::CLI11)
if(TARGET opencv_video)
  target_sources(oclfeat_samples_common PRIVATE staged_tracker.cpp)
  target_link_libraries(oclfeat_samples_common PUBLIC opencv_video)
endif()
