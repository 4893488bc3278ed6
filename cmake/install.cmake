# SPDX-License-Identifier: Apache-2.0
# Installs the library, its headers, the CMake package and the pkg-config file.

include(CMakePackageConfigHelpers)

# Programs find the library beside them under any prefix, and both find an OpenCV that lies outside
# the system's folders.
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
if(APPLE)
  list(APPEND CMAKE_INSTALL_RPATH "@loader_path/${bin_to_lib}")
else()
  list(APPEND CMAKE_INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
endif()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(oclfeat PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS oclfeat EXPORT oclfeatTargets)
install(DIRECTORY "${OCLFEAT_MODULE_DIR}/include/" TYPE INCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" "${PROJECT_SOURCE_DIR}/NOTICE" TYPE DOC)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/oclfeat")
install(EXPORT oclfeatTargets NAMESPACE oclfeat:: DESTINATION "${package_dir}")
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/oclfeatConfig.cmake.in"
                              package/oclfeatConfig.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(package/oclfeatConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/oclfeatConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/oclfeatConfigVersion.cmake"
        DESTINATION "${package_dir}")

# What a static OpenCV needs in turn is known only to its CMake package.
if(NOT OpenCV_SHARED)
  return()
endif()

# Most OpenCV builds install no pkg-config file to require, so ours names OpenCV's folders itself.
list(TRANSFORM OpenCV_INCLUDE_DIRS PREPEND "-I" OUTPUT_VARIABLE pc_opencv_cflags)
list(JOIN pc_opencv_cflags " " pc_opencv_cflags)
set(pc_modules ${OCLFEAT_OPENCV_MODULES})
if(TARGET opencv_world)
  set(pc_modules opencv_world)
endif()
list(GET pc_modules 0 pc_first_module)
set(pc_opencv_libs "-L$<TARGET_LINKER_FILE_DIR:${pc_first_module}>")
foreach(module IN LISTS pc_modules)
  string(APPEND pc_opencv_libs " -l${module}")
endforeach()
set(pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pc_to_include "${pc_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(READ "${CMAKE_CURRENT_LIST_DIR}/oclfeat.pc.in" pc_text)
string(CONFIGURE "${pc_text}" pc_text @ONLY)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/package/$<CONFIG>/oclfeat.pc" CONTENT "${pc_text}")
install(FILES "${PROJECT_BINARY_DIR}/package/$<CONFIG>/oclfeat.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
