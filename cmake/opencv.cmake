# SPDX-License-Identifier: Apache-2.0
# Finds OpenCV with all of its modules. Sets OCLFEAT_OPENCV_MODULES, the ones the library links,
# and OCLFEAT_PRIVATE_INCLUDE_DIRS, the folders of OpenCV's configuration and of OpenCL's headers.

# A version given to find_package would also pin the major version.
find_package(OpenCV REQUIRED)
if(OpenCV_VERSION VERSION_LESS 4.5.4)
  message(FATAL_ERROR "oclfeat needs OpenCV 4.5.4 or later, and ${OpenCV_DIR} holds "
                      "${OpenCV_VERSION}. Set OpenCV_DIR to a newer one.")
endif()

if(OpenCV_VERSION_MAJOR GREATER_EQUAL 5)
  set(OCLFEAT_OPENCV_MODULES opencv_core opencv_imgproc opencv_features)
else()
  set(OCLFEAT_OPENCV_MODULES opencv_core opencv_imgproc opencv_features2d)
endif()
foreach(module IN LISTS OCLFEAT_OPENCV_MODULES)
  if(NOT TARGET ${module})
    message(FATAL_ERROR "oclfeat needs ${module}, which the OpenCV in ${OpenCV_DIR} lacks.")
  endif()
endforeach()

# Debian keeps cvconfig.h in the architecture's own folder, which OpenCV_INCLUDE_DIRS leaves out.
# The result is not kept, so that a change of OpenCV_DIR takes effect.
find_path(oclfeat_cvconfig_dir opencv2/cvconfig.h
          PATHS ${OpenCV_INCLUDE_DIRS}
                "${OpenCV_INSTALL_PATH}/include/${CMAKE_LIBRARY_ARCHITECTURE}/opencv${OpenCV_VERSION_MAJOR}"
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT oclfeat_cvconfig_dir)
  message(FATAL_ERROR "opencv2/cvconfig.h is not in ${OpenCV_INCLUDE_DIRS}.")
endif()
set(OCLFEAT_PRIVATE_INCLUDE_DIRS "${oclfeat_cvconfig_dir}")
file(STRINGS "${oclfeat_cvconfig_dir}/opencv2/cvconfig.h" has_opencl REGEX "^#define HAVE_OPENCL$")
unset(oclfeat_cvconfig_dir CACHE)

if(NOT has_opencl)
  message(STATUS "This OpenCV has no OpenCL: oclfeat will run on the CPU")
elseif(NOT APPLE)
  # Headers only. OpenCV opens the ICD loader at run time, so the library loads where there is none.
  find_path(OCLFEAT_OPENCL_INCLUDE_DIR CL/cl.h DOC "The folder that holds CL/cl.h")
  if(NOT OCLFEAT_OPENCL_INCLUDE_DIR)
    message(FATAL_ERROR "CL/cl.h is missing. Install the OpenCL headers (opencl-c-headers on "
                        "Debian and Ubuntu), or set OCLFEAT_OPENCL_INCLUDE_DIR.")
  endif()
  list(APPEND OCLFEAT_PRIVATE_INCLUDE_DIRS "${OCLFEAT_OPENCL_INCLUDE_DIR}")
endif()
