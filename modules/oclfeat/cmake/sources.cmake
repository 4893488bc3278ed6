# SPDX-License-Identifier: Apache-2.0
# What the in-tree and the stand-alone build share: OCLFEAT_SOURCES and oclfeat_configure().

get_filename_component(OCLFEAT_MODULE_DIR "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
file(GLOB_RECURSE OCLFEAT_SOURCES CONFIGURE_DEPENDS "${OCLFEAT_MODULE_DIR}/src/*.cpp")
file(GLOB_RECURSE oclfeat_kernels CONFIGURE_DEPENDS "${OCLFEAT_MODULE_DIR}/src/opencl/*")

set(oclfeat_embedded "${CMAKE_CURRENT_BINARY_DIR}/oclfeat_programs.cpp")
add_custom_command(
  OUTPUT "${oclfeat_embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DKERNEL_DIR=${OCLFEAT_MODULE_DIR}/src/opencl"
          "-DOUTPUT=${oclfeat_embedded}" -P "${OCLFEAT_MODULE_DIR}/cmake/embed_kernels.cmake"
  DEPENDS ${oclfeat_kernels} "${OCLFEAT_MODULE_DIR}/cmake/embed_kernels.cmake"
  COMMENT "Embedding the OpenCL kernels"
  VERBATIM)
list(APPEND OCLFEAT_SOURCES "${oclfeat_embedded}")

# On the sources, because inside opencv_world they have no target of their own.
set_property(SOURCE ${OCLFEAT_SOURCES} PROPERTY INCLUDE_DIRECTORIES
             "${OCLFEAT_MODULE_DIR}/src" "${OCLFEAT_MODULE_DIR}/src/opencl")
if(NOT MSVC)
  # Without contraction the CPU rounds as the kernels do; without errno, sqrt vectorises.
  set_property(SOURCE ${OCLFEAT_SOURCES} PROPERTY COMPILE_OPTIONS -ffp-contract=off -fno-math-errno)
endif()

function(oclfeat_configure target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${CMAKE_DL_LIBS})
  if(UNIX AND NOT APPLE)
    # An OpenCL context holds this library's programs and pools, and destroys them when it ends,
    # which may be after dlclose.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  endif()
endfunction()
