# SPDX-License-Identifier: Apache-2.0
# The test `doc_examples` compiles every ```cpp block of README.md and docs/*.md:
#  - a block with an #include is a whole file, and is linked if it has a main;
#  - any other block is functions (a brace in column 0) or statements, and follows prelude.hpp.
set(CMAKE_UNITY_BUILD OFF)
file(GLOB pages CONFIGURE_DEPENDS
     "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
add_custom_target(oclfeat_doc_examples)

function(oclfeat_add_doc_example name code)
  # configure_file keeps the time stamp of an unchanged example.
  configure_file(example.cpp.in "${name}.cpp" @ONLY)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  set(target oclfeat_doc_${name})
  if(code MATCHES "\nint main\\(")
    add_executable(${target} EXCLUDE_FROM_ALL "${source}")
  else()
    add_library(${target} OBJECT EXCLUDE_FROM_ALL "${source}")
  endif()
  target_include_directories(${target} PRIVATE
    "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/modules/oclfeat/src")
  target_link_libraries(${target} PRIVATE oclfeat::oclfeat opencv_imgcodecs)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wno-unused)
  endif()
  add_dependencies(oclfeat_doc_examples ${target})
endfunction()

set(fragments "#include \"prelude.hpp\"\n")
foreach(page IN LISTS pages)
  get_filename_component(stem "${page}" NAME_WE)
  string(MAKE_C_IDENTIFIER "${stem}" stem)
  file(READ "${page}" rest)
  set(line 1)
  while(rest MATCHES "```cpp\r?\n")
    string(FIND "${rest}" "${CMAKE_MATCH_0}" fence)
    string(SUBSTRING "${rest}" 0 ${fence} skipped)
    string(REGEX MATCHALL "\n" line_ends "${skipped}")
    list(LENGTH line_ends skipped_lines)
    math(EXPR line "${line} + ${skipped_lines}")
    math(EXPR after_fence "${fence} + 6")
    string(SUBSTRING "${rest}" ${after_fence} -1 rest)
    string(FIND "${rest}" "```" closing_fence)
    string(SUBSTRING "${rest}" 0 ${closing_fence} block)

    # With #line, the compiler reports an error at its place in the page.
    set(name "${stem}_${line}")
    set(code "#line ${line} \"${page}\"\n${block}")
    if(block MATCHES "\n#include")
      oclfeat_add_doc_example(${name} "${code}")
    elseif(block MATCHES "\n{")
      string(APPEND fragments "namespace ${name} {\n${code}}\n")
    else()
      string(APPEND fragments "void ${name}()\n{\n${code}}\n")
    endif()
  endwhile()
endforeach()
oclfeat_add_doc_example(fragments "${fragments}")

add_test(NAME doc_examples
         COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --config "$<CONFIG>"
                 --target oclfeat_doc_examples)
set_tests_properties(doc_examples PROPERTIES LABELS docs RUN_SERIAL ON)
