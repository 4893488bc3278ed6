# SPDX-License-Identifier: Apache-2.0
# The stand-alone build, against an installed OpenCV. The build inside OpenCV starts from
# modules/oclfeat/CMakeLists.txt instead.
cmake_minimum_required(VERSION 3.16...3.31)
project(oclfeat VERSION 1.2.0 LANGUAGES CXX
        DESCRIPTION "Filters and feature detection, tracking and matching for OpenCV, on OpenCL")

file(READ package.xml ros_manifest)
if(NOT ros_manifest MATCHES "<version>${PROJECT_VERSION}</version>")
  message(FATAL_ERROR "Set the version in package.xml to the project's, ${PROJECT_VERSION}.")
endif()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
set(with_programs ${top_level})
if(DEFINED ENV{COLCON}) # A ROS workspace needs only the library.
  set(with_programs OFF)
endif()
option(OCLFEAT_BUILD_SAMPLES "Build the sample programs" ${with_programs})
option(OCLFEAT_BUILD_BENCHMARKS "Build the benchmark" ${with_programs})
option(OCLFEAT_INSTALL "Generate the install rules" ${top_level})
option(OCLFEAT_BUILD_PYTHON "Build the Python package's extension, as pip does" OFF)

if(top_level)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  enable_testing()
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
include(GNUInstallDirs)
include(modules/oclfeat/cmake/diagnostics.cmake)
if(OCLFEAT_BUILD_PYTHON)
  find_package(Python 3.10 REQUIRED
               COMPONENTS Interpreter Development.Module NumPy ${SKBUILD_SABI_COMPONENT})
  include(python/cmake/own_opencv.cmake)
  # Before the warnings are set, which are not for nanobind's own sources.
  add_subdirectory(python)
endif()
add_compile_options(${OCLFEAT_DIAGNOSTICS})
include(cmake/opencv.cmake)
include(cmake/library.cmake)
if(OCLFEAT_INSTALL)
  include(cmake/install.cmake)
  install(FILES package.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/oclfeat")
endif()

if(OCLFEAT_BUILD_SAMPLES OR OCLFEAT_BUILD_BENCHMARKS)
  find_package(CLI11 2.1 QUIET)
  if(NOT CLI11_FOUND OR NOT TARGET opencv_imgcodecs)
    message(WARNING "Only the library is built. The samples and the benchmark need OpenCV's imgcodecs "
                    "and CLI11 2.1 or later (libcli11-dev on Debian and Ubuntu, or set CLI11_DIR).")
  else()
    add_subdirectory(samples)
    if(OCLFEAT_BUILD_BENCHMARKS)
      add_subdirectory(benchmarks)
    endif()
  endif()
endif()
add_subdirectory(modules/oclfeat/test/catalogue EXCLUDE_FROM_ALL)
if(top_level)
  add_executable(oclfeat_answers EXCLUDE_FROM_ALL .ci/answers.cpp)
  target_link_libraries(oclfeat_answers PRIVATE oclfeat_catalogue)
  add_executable(oclfeat_traced EXCLUDE_FROM_ALL
                 scripts/arm_model/traced.cpp samples/common/staged_tracker.cpp)
  target_include_directories(oclfeat_traced PRIVATE samples)
  target_link_libraries(oclfeat_traced PRIVATE oclfeat_catalogue)
endif()
if(OCLFEAT_INSTALL AND top_level)
  include(cmake/cpack.cmake)
endif()
