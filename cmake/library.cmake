# SPDX-License-Identifier: Apache-2.0
# The library, oclfeat::oclfeat.

include("${PROJECT_SOURCE_DIR}/modules/oclfeat/cmake/sources.cmake")

# Raised when a public struct or class changes its layout. Source code keeps compiling, so the
# project's major version, which find_package compares, stays.
set(oclfeat_abi 3)

# A shared library would hold a second copy of a static OpenCV, with OpenCL contexts of its own.
# The Python extension is one file.
if(OpenCV_SHARED AND NOT OCLFEAT_BUILD_PYTHON)
  set(oclfeat_kind SHARED)
else()
  set(oclfeat_kind STATIC)
endif()

# The target is not named after its file, because an OpenCV that was built with this module already
# has a target opencv_oclfeat.
add_library(oclfeat ${oclfeat_kind} ${OCLFEAT_SOURCES})
add_library(oclfeat::oclfeat ALIAS oclfeat)
oclfeat_configure(oclfeat)
set_target_properties(oclfeat PROPERTIES
  OUTPUT_NAME opencv_oclfeat
  VERSION ${oclfeat_abi}.${PROJECT_VERSION}
  SOVERSION ${oclfeat_abi}
  POSITION_INDEPENDENT_CODE ON
  DEFINE_SYMBOL CVAPI_EXPORTS
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(oclfeat PUBLIC cxx_std_11)
target_include_directories(oclfeat PUBLIC
  "$<BUILD_INTERFACE:${OCLFEAT_MODULE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(oclfeat SYSTEM PRIVATE ${OCLFEAT_PRIVATE_INCLUDE_DIRS})

find_package(Threads REQUIRED)
target_link_libraries(oclfeat PUBLIC ${OCLFEAT_OPENCV_MODULES} PRIVATE Threads::Threads)

# Hidden visibility still exports the standard library's templates; a version script does not.
if(UNIX AND NOT APPLE)
  set(exports "${CMAKE_CURRENT_LIST_DIR}/exports.map")
  target_link_options(oclfeat PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(oclfeat PROPERTIES LINK_DEPENDS "${exports}")
endif()
