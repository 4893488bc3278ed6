# SPDX-License-Identifier: Apache-2.0
# A user's project. It takes oclfeat from the git repository OCLFEAT_URL if that is set, and from
# an installation otherwise.
cmake_minimum_required(VERSION 3.16...3.31)
project(consumer CXX)

if(OCLFEAT_URL)
  include(FetchContent)
  FetchContent_Declare(oclfeat GIT_REPOSITORY "${OCLFEAT_URL}" GIT_TAG "${OCLFEAT_TAG}")
  FetchContent_MakeAvailable(oclfeat)
else()
  find_package(oclfeat 1.0 REQUIRED)
endif()

add_executable(consumer main.cpp)
set_target_properties(consumer PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
target_link_libraries(consumer PRIVATE oclfeat::oclfeat)
install(TARGETS consumer)

# The same as a plug-in, and a program that has only OpenCV and loads it.
add_library(plugin MODULE main.cpp)
target_link_libraries(plugin PRIVATE oclfeat::oclfeat)
find_package(OpenCV REQUIRED core)
find_package(Threads REQUIRED)
add_executable(unload unload.cpp)
target_compile_features(unload PRIVATE cxx_std_17)
target_link_libraries(unload PRIVATE opencv_core Threads::Threads ${CMAKE_DL_LIBS})
