# SPDX-License-Identifier: Apache-2.0
# Parsing OpenCV's headers is most of the build time, so each target is one translation unit.
# Tools that read compile_commands.json need the files apart.
if(NOT DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set(CMAKE_UNITY_BUILD ON)
endif()

add_subdirectory(common)
if(NOT OCLFEAT_BUILD_SAMPLES)
  return()
endif()

# Builds the sources in the folder `name`, if OpenCV has the modules that follow it.
function(oclfeat_add_sample name)
  foreach(module IN LISTS ARGN)
    if(NOT TARGET ${module})
      message(STATUS "oclfeat: no example_oclfeat_${name}: it needs ${module}")
      return()
    endif()
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_executable(example_oclfeat_${name} ${sources})
  target_link_libraries(example_oclfeat_${name} PRIVATE oclfeat_samples_common ${ARGN})
  if(OCLFEAT_INSTALL)
    install(TARGETS example_oclfeat_${name})
  endif()
endfunction()

if(OpenCV_VERSION_MAJOR GREATER_EQUAL 5)
  set(geometry_module opencv_geometry)
else()
  set(geometry_module opencv_calib3d)
endif()
oclfeat_add_sample(features)
oclfeat_add_sample(match ${geometry_module})
oclfeat_add_sample(odometry opencv_video ${geometry_module})
oclfeat_add_sample(repeatability)
oclfeat_add_sample(seam_carving)
oclfeat_add_sample(track opencv_video opencv_videoio)

# The tutorial's programs, which the build inside OpenCV finds by itself.
foreach(name corners orb_matches tracker)
  add_executable(example_oclfeat_${name} "${OCLFEAT_MODULE_DIR}/samples/${name}.cpp")
  target_link_libraries(example_oclfeat_${name} PRIVATE oclfeat::oclfeat opencv_imgcodecs)
endforeach()

# The distribution's interpreter comes first, as it sees the distribution's packages.
find_program(OCLFEAT_TEST_PYTHON NAMES python3 python HINTS /usr/bin
             DOC "A Python with pytest, NumPy and Pillow, for the samples' tests")
add_test(NAME samples
         COMMAND "${OCLFEAT_TEST_PYTHON}" -B -m pytest -q -p no:cacheprovider
                 "${CMAKE_CURRENT_SOURCE_DIR}/tests"
                 "--programs=$<TARGET_FILE_DIR:example_oclfeat_features>")
set_tests_properties(samples PROPERTIES LABELS samples)
add_test(NAME scripts
         COMMAND "${OCLFEAT_TEST_PYTHON}" -B -m pytest -q -p no:cacheprovider
                 "${PROJECT_SOURCE_DIR}/scripts/tests")

add_subdirectory(doc_examples)
