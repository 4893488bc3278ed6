# SPDX-License-Identifier: Apache-2.0
# Configures only if the installed OpenCV gives oclfeat all it needs to use a device.
cmake_minimum_required(VERSION 3.21...3.31)
project(probe LANGUAGES CXX)
include(../../../cmake/opencv.cmake)
if(NOT has_opencl)
  message(FATAL_ERROR "The OpenCV in ${OpenCV_DIR} has no OpenCL.")
endif()
