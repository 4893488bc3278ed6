# SPDX-License-Identifier: Apache-2.0
if(NOT TARGET opencv_imgcodecs)
  message(STATUS "oclfeat: no samples, because OpenCV has no imgcodecs module")
  return()
endif()

# Parsing OpenCV's headers is most of the build time, so each target is one translation unit.
# Tools that read compile_commands.json need the files apart.
if(NOT DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set(CMAKE_UNITY_BUILD ON)
endif()

add_library(oclfeat_samples_common STATIC
  common/device.cpp common/display.cpp common/files.cpp common/number_order.cpp
  common/outputs.cpp common/program.cpp common/time_table.cpp)
target_include_directories(oclfeat_samples_common PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(oclfeat_samples_common PUBLIC oclfeat::oclfeat opencv_imgcodecs)

function(oclfeat_add_sample name)
  list(TRANSFORM ARGN PREPEND "${name}/")
  add_executable(example_oclfeat_${name} ${ARGN})
  target_link_libraries(example_oclfeat_${name} PRIVATE oclfeat_samples_common)
  if(OCLFEAT_INSTALL)
    install(TARGETS example_oclfeat_${name})
  endif()
endfunction()

oclfeat_add_sample(features main.cpp views.cpp)
oclfeat_add_sample(seam_carving main.cpp carver.cpp)
oclfeat_add_sample(repeatability main.cpp matches.cpp pairs.cpp table.cpp)
if(TARGET opencv_videoio AND TARGET opencv_video)
  oclfeat_add_sample(track main.cpp frame_source.cpp rivals.cpp ../common/staged_tracker.cpp)
  target_link_libraries(example_oclfeat_track PRIVATE opencv_video opencv_videoio)
else()
  message(STATUS "oclfeat: no example_oclfeat_track: it needs opencv_video and opencv_videoio")
endif()
if(OpenCV_VERSION_MAJOR GREATER_EQUAL 5)
  set(geometry_module opencv_geometry)
else()
  set(geometry_module opencv_calib3d)
endif()
if(TARGET ${geometry_module})
  oclfeat_add_sample(match main.cpp)
  target_link_libraries(example_oclfeat_match PRIVATE ${geometry_module})
else()
  message(STATUS "oclfeat: no example_oclfeat_match: it needs ${geometry_module}")
endif()
if(TARGET opencv_video AND TARGET ${geometry_module})
  oclfeat_add_sample(odometry main.cpp drive.cpp odometer.cpp plot.cpp ../common/staged_tracker.cpp)
  target_link_libraries(example_oclfeat_odometry PRIVATE opencv_video ${geometry_module})
else()
  message(STATUS
          "oclfeat: no example_oclfeat_odometry: it needs opencv_video and ${geometry_module}")
endif()

# The tutorial's programs, which the build inside OpenCV finds by itself.
foreach(name corners orb_matches tracker)
  add_executable(example_oclfeat_${name} "${OCLFEAT_MODULE_DIR}/samples/${name}.cpp")
  target_link_libraries(example_oclfeat_${name} PRIVATE oclfeat::oclfeat opencv_imgcodecs)
endforeach()

# The distribution's interpreter comes first, as it sees the distribution's packages.
find_program(OCLFEAT_TEST_PYTHON NAMES python3 python HINTS /usr/bin
             DOC "A Python with pytest, NumPy and Pillow, for the samples' tests")
add_test(NAME samples
         COMMAND "${OCLFEAT_TEST_PYTHON}" -B -m pytest -q -p no:cacheprovider
                 "${CMAKE_CURRENT_SOURCE_DIR}/tests"
                 "--programs=$<TARGET_FILE_DIR:example_oclfeat_features>")
set_tests_properties(samples PROPERTIES LABELS samples)
add_test(NAME scripts
         COMMAND "${OCLFEAT_TEST_PYTHON}" -B -m pytest -q -p no:cacheprovider
                 "${PROJECT_SOURCE_DIR}/scripts/tests")

add_subdirectory(doc_examples)
