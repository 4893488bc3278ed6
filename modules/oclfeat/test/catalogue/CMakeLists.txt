# SPDX-License-Identifier: Apache-2.0
# For the stand-alone programs. Inside OpenCV the module's own CMakeLists.txt takes these sources.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(oclfeat_catalogue STATIC ${sources})
target_include_directories(oclfeat_catalogue PUBLIC ..)
target_include_directories(oclfeat_catalogue SYSTEM PRIVATE ${OCLFEAT_PRIVATE_INCLUDE_DIRS})
target_link_libraries(oclfeat_catalogue PUBLIC oclfeat::oclfeat $<TARGET_NAME_IF_EXISTS:opencv_video>)
