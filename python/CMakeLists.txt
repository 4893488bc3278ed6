# SPDX-License-Identifier: Apache-2.0
# The Python package's extension module, oclfeat._native. pip comes here through pyproject.toml.

find_package(nanobind CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# From Python 3.12 on, one build serves every later version.
nanobind_add_module(_native STABLE_ABI NB_DOMAIN oclfeat NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_native PRIVATE oclfeat::oclfeat)
# First, because Debian links its own NumPy's headers into Python's folder.
target_include_directories(_native SYSTEM BEFORE PRIVATE ${Python_NumPy_INCLUDE_DIRS})
set(internals "${PROJECT_SOURCE_DIR}/modules/oclfeat/src")
target_include_directories(_native PRIVATE "${internals}" "${internals}/opencl")
target_compile_definitions(_native PRIVATE "OCLFEAT_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(_native PRIVATE ${OCLFEAT_DIAGNOSTICS})
set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(UNIX AND NOT APPLE)
  # No name of this OpenCV may meet one of cv2's.
  target_link_options(_native PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                                      LINKER:--as-needed)
elseif(MINGW)
  target_link_options(_native PRIVATE -static) # Python would not find the compiler's DLLs.
elseif(MSVC)
  target_compile_options(_native PRIVATE /permissive-) # Its default misreads generic lambdas.
endif()

install(TARGETS _native LIBRARY DESTINATION oclfeat)

function(oclfeat_add_stub name module)
  nanobind_add_stub(${name}_stub MODULE ${module} OUTPUT ${name}.pyi DEPENDS _native INCLUDE_PRIVATE
                    PYTHON_PATH $<TARGET_FILE_DIR:_native>
                    PATTERN_FILE "${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pyi" DESTINATION oclfeat)
endfunction()
oclfeat_add_stub(_native _native)
oclfeat_add_stub(stock _native._stock)

# The licences of what is compiled into the module.
set(licenses "${SKBUILD_METADATA_DIR}/licenses")
file(GLOB nanobind_license "${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE")
file(READ "${nanobind_DIR}/../ext/robin_map/include/tsl/robin_map.h" robin_map)
string(REGEX REPLACE "#ifndef.*" "" robin_map_notice "${robin_map}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/robin_map-LICENSE" "${robin_map_notice}")
install(FILES ${nanobind_license} "${CMAKE_CURRENT_BINARY_DIR}/robin_map-LICENSE"
        DESTINATION "${licenses}/nanobind")
if(OCLFEAT_OPENCV_LICENSES)
  install(DIRECTORY "${OCLFEAT_OPENCV_LICENSES}/" DESTINATION "${licenses}/opencv")
endif()
