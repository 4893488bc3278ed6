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

# One more translation unit of all *_simd.cpp for each level above the baseline; see
# src/cpu/dispatch.hpp. They are empty on a processor without levels, so one list of sources and
# options serves every architecture of a universal binary.
set(oclfeat_simd ${OCLFEAT_SOURCES})
list(FILTER oclfeat_simd INCLUDE REGEX "_simd\\.cpp$")
set(oclfeat_level_numbers 1 2 3)
if(WIN32)
  # For MSVC's sake, below, the baseline is such a unit too.
  list(REMOVE_ITEM OCLFEAT_SOURCES ${oclfeat_simd})
  list(PREPEND oclfeat_level_numbers 0)
endif()
list(TRANSFORM oclfeat_simd REPLACE ".+" "#include \"\\0\"\n")
string(CONCAT oclfeat_simd "#include \"cpu/dispatch.hpp\"\n"
                           "#if OCLFEAT_SIMD_LEVEL == 0 || defined OCLFEAT_SIMD_HAS_LEVELS\n"
                           "#include \"cpu/simd.hpp\"\n" ${oclfeat_simd} "#endif\n")
set(oclfeat_levels)
foreach(level IN LISTS oclfeat_level_numbers)
  set(oclfeat_unit "${CMAKE_CURRENT_BINARY_DIR}/oclfeat_simd_level${level}.cpp")
  file(GENERATE OUTPUT "${oclfeat_unit}"
       CONTENT "#define OCLFEAT_SIMD_LEVEL ${level}\n${oclfeat_simd}")
  list(APPEND oclfeat_levels "${oclfeat_unit}")
endforeach()
set_property(SOURCE ${oclfeat_levels} PROPERTY GENERATED ON)
list(APPEND OCLFEAT_SOURCES ${oclfeat_levels})

# On the sources, because inside opencv_world they have no target of their own.
set_property(SOURCE ${OCLFEAT_SOURCES} PROPERTY INCLUDE_DIRECTORIES
             "${OCLFEAT_MODULE_DIR}/src" "${OCLFEAT_MODULE_DIR}/src/opencl")
# Without contraction the CPU rounds as the kernels do; without errno, sqrt is one instruction.
set(oclfeat_options -ffp-contract=off -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  set(oclfeat_options /permissive- /bigobj /MP) # By default it misreads generic lambdas.
elseif(MSVC)
  list(TRANSFORM oclfeat_options PREPEND /clang:)
endif()
set_property(SOURCE ${OCLFEAT_SOURCES} PROPERTY COMPILE_OPTIONS ${oclfeat_options})

if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC" AND MSVC_CXX_ARCHITECTURE_ID STREQUAL x64)
  # MSVC has no pragma for the instruction set, and without an option it mixes SSE's encodings with
  # AVX's, which is slow. The option also reaches the inline functions that the levels share, of
  # which the linker keeps the first copy. That is the baseline's: /Zc:inline- makes its unit keep
  # them all, it is listed first, and in a static library nothing else refers to the other units.
  set(oclfeat_unit "${CMAKE_CURRENT_BINARY_DIR}/oclfeat_simd_level")
  set_property(SOURCE "${oclfeat_unit}0.cpp" APPEND PROPERTY COMPILE_OPTIONS /Zc:inline-)
  set_property(SOURCE "${oclfeat_unit}2.cpp" APPEND PROPERTY COMPILE_OPTIONS /arch:AVX2)
  set_property(SOURCE "${oclfeat_unit}3.cpp" APPEND PROPERTY COMPILE_OPTIONS /arch:AVX512)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12 warns of its own AVX-512 header. The baseline's compilation still checks our code.
  set(oclfeat_level_options -Wno-uninitialized -Wno-maybe-uninitialized)
  if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    # GCC spills wide vectors with aligned moves, to a stack that it cannot align on Windows.
    list(APPEND oclfeat_level_options -Wa,-muse-unaligned-vector-move)
  endif()
  set_property(SOURCE ${oclfeat_levels} APPEND PROPERTY COMPILE_OPTIONS ${oclfeat_level_options})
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
