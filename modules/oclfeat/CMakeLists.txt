# SPDX-License-Identifier: Apache-2.0
set(the_description "Filters, pyramids and corner detectors on OpenCL")

if(OPENCV_VERSION_MAJOR GREATER_EQUAL 5)
  set(oclfeat_features opencv_features)
else()
  set(oclfeat_features opencv_features2d)
endif()
ocv_add_module(oclfeat opencv_core opencv_imgproc ${oclfeat_features} WRAP python)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/sources.cmake")
file(GLOB_RECURSE oclfeat_headers "${CMAKE_CURRENT_LIST_DIR}/include/*.hpp")
ocv_set_module_sources(HEADERS ${oclfeat_headers} SOURCES ${OCLFEAT_SOURCES})
ocv_module_include_directories()
ocv_create_module()
oclfeat_configure(${the_module})

ocv_add_accuracy_tests()
ocv_add_perf_tests()
foreach(suite opencv_test_oclfeat opencv_perf_oclfeat)
  if(TARGET ${suite})
    set_target_properties(${suite} PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON)
  endif()
endforeach()
