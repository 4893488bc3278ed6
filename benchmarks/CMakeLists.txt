# SPDX-License-Identifier: Apache-2.0
option(OCLFEAT_BENCHMARK_NPP "Compare with NVIDIA's NPP, if the CUDA toolkit has it" ON)

add_executable(oclfeat_benchmark
  device.cpp main.cpp npp.cpp options.cpp report.cpp rows.cpp stacks.cpp sweep.cpp table.cpp
  transfers.cpp workload.cpp)
target_link_libraries(oclfeat_benchmark PRIVATE oclfeat_catalogue oclfeat_samples_common)
target_include_directories(oclfeat_benchmark SYSTEM PRIVATE ${OCLFEAT_PRIVATE_INCLUDE_DIRS})

if(TARGET opencv_video)
  target_sources(oclfeat_benchmark PRIVATE tracking.cpp)
endif()

if(OCLFEAT_BENCHMARK_NPP AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.17)
  find_package(CUDAToolkit QUIET)
  find_path(OCLFEAT_NPP_INCLUDE_DIR npp.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(TARGET CUDA::nppif AND OCLFEAT_NPP_INCLUDE_DIR)
    message(STATUS "oclfeat_benchmark compares with NPP from ${OCLFEAT_NPP_INCLUDE_DIR}")
    target_compile_definitions(oclfeat_benchmark PRIVATE OCLFEAT_HAVE_NPP)
    target_include_directories(oclfeat_benchmark SYSTEM PRIVATE "${OCLFEAT_NPP_INCLUDE_DIR}")
    target_link_libraries(oclfeat_benchmark PRIVATE CUDA::nppif CUDA::cudart)
  endif()
endif()

if(OCLFEAT_INSTALL)
  install(TARGETS oclfeat_benchmark)
endif()

add_test(NAME benchmark_smoke
         COMMAND "${CMAKE_COMMAND}" "-DBENCHMARK=$<TARGET_FILE:oclfeat_benchmark>"
                 "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/smoke"
                 "-DHAS_TRACKING=$<TARGET_EXISTS:opencv_video>"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/smoke_test.cmake")
