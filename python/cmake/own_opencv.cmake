# SPDX-License-Identifier: Apache-2.0
# Chooses the OpenCV of the Python package. If that is its own, this builds it, once, in the user's
# cache, and sets OpenCV_DIR and OCLFEAT_OPENCV_LICENSES.

# On Windows, Python would not find the DLLs of an installed one.
option(OCLFEAT_OWN_OPENCV "Build a minimal static OpenCV even if one is installed" ${WIN32})
set(OCLFEAT_OPENCV_SOURCE "" CACHE PATH "OpenCV's source, to build in place of a download")

function(oclfeat_run)
  execute_process(COMMAND "${CMAKE_COMMAND}" ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(oclfeat_choose_opencv)
  set(tools -G "${CMAKE_GENERATOR}" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
            "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
  if(CMAKE_GENERATOR MATCHES "^Visual Studio")
    foreach(choice INSTANCE PLATFORM TOOLSET) # These say which compiler it uses.
      list(APPEND tools "-DCMAKE_GENERATOR_${choice}=${CMAKE_GENERATOR_${choice}}")
    endforeach()
  endif()
  if(NOT OCLFEAT_OWN_OPENCV AND NOT OCLFEAT_OPENCV_SOURCE)
    if(OpenCV_DIR OR DEFINED ENV{OpenCV_DIR})
      return()
    endif()
    # In another process, because an OpenCV that has been found cannot be forgotten.
    execute_process(COMMAND "${CMAKE_COMMAND}" ${tools} "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}"
                            -S "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probe" -B probe
                    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
                    RESULT_VARIABLE unsuitable OUTPUT_QUIET ERROR_VARIABLE reason)
    if(NOT unsuitable)
      return()
    endif()
    message(STATUS "No installed OpenCV will do, so oclfeat builds its own.")
    message(VERBOSE "${reason}")
  endif()

  file(REAL_PATH "~/.cache/oclfeat" cache EXPAND_TILDE)
  if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(cache "$ENV{XDG_CACHE_HOME}/oclfeat")
  endif()
  file(LOCK "${cache}/package.lock" GUARD FUNCTION)

  set(source "${OCLFEAT_OPENCV_SOURCE}")
  if(NOT source)
    set(version 4.14.0)
    set(source "${cache}/opencv-release-${version}")
    oclfeat_run("-DPYTHON=${Python_EXECUTABLE}" -DVERSION=${version} "-DFOLDER=${source}"
                -P "${PROJECT_SOURCE_DIR}/cmake/fetch_opencv.cmake")
  elseif(NOT EXISTS "${source}/modules/core")
    message(FATAL_ERROR "OCLFEAT_OPENCV_SOURCE is ${source}, which does not hold OpenCV's source.")
  endif()

  set(settings
      -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DBUILD_LIST=features2d,features
      -DBUILD_ZLIB=ON -DWITH_OPENCL=ON -DBUILD_TESTS=OFF -DBUILD_PERF_TESTS=OFF -DBUILD_JAVA=OFF
      -DBUILD_opencv_apps=OFF -DOPENCV_PYTHON_SKIP_DETECTION=ON -DCV_TRACE=OFF
      -DOPENCV_CONFIG_INSTALL_PATH=cmake -DOPENCV_LICENSES_INSTALL_PATH=licenses)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    # The build whose answers oclfeat gives.
    list(APPEND settings -DCPU_DISPATCH=AVX2)
  endif()
  if(WIN32)
    # Python's C runtime, and a package that is laid out as on other systems.
    list(APPEND settings -DBUILD_WITH_STATIC_CRT=OFF -DOPENCV_SKIP_CMAKE_ROOT_CONFIG=ON
                         -DWITH_DIRECTX=OFF -DWITH_DIRECTML=OFF)
  endif()
  if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # It spills wide vectors with aligned moves, to a stack that it cannot align there.
    list(APPEND settings "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} -Wa,-muse-unaligned-vector-move")
  endif()
  foreach(feature 1394 ADE ARMPL AVIF CAROTENE EIGEN FFMPEG FLATBUFFERS GSTREAMER GTK IPP ITT JASPER
          JPEG KLEIDICV LAPACK OBSENSOR OPENCLAMDBLAS OPENCLAMDFFT OPENEXR OPENJPEG PNG PROTOBUF TIFF
          UNIFONT V4L VA VA_INTEL VTK WEBP)
    list(APPEND settings -DWITH_${feature}=OFF)
  endforeach()

  set(compiler "${CMAKE_CXX_COMPILER_ID}${MSVC_CXX_ARCHITECTURE_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  string(MD5 key "${source} ${settings} ${compiler}")
  set(prefix "${cache}/package-${key}")
  if(NOT EXISTS "${prefix}/complete")
    message(STATUS "Building a minimal OpenCV in ${prefix}")
    set(build "${PROJECT_BINARY_DIR}/opencv")
    oclfeat_run(${tools} ${settings} "-DCMAKE_INSTALL_PREFIX=${prefix}" -S "${source}" -B "${build}")
    oclfeat_run(--build "${build}" --config Release --target install)
    file(COPY "${source}/LICENSE" "${source}/COPYRIGHT" DESTINATION "${prefix}/licenses")
    file(TOUCH "${prefix}/complete")
  endif()

  set(OpenCV_DIR "${prefix}/cmake" CACHE PATH "" FORCE)
  set(OCLFEAT_OPENCV_LICENSES "${prefix}/licenses" PARENT_SCOPE)
  find_path(OCLFEAT_OPENCL_INCLUDE_DIR CL/cl.h HINTS "${source}/3rdparty/include/opencl/1.2")
endfunction()

oclfeat_choose_opencv()
