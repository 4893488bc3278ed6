# SPDX-License-Identifier: Apache-2.0
# Warnings and sanitizers for the targets of the including directory and below. Inside OpenCV that
# is this module and its tests, so switching an option does not rebuild OpenCV.

option(OCLFEAT_WARNINGS_AS_ERRORS "Make compiler warnings in oclfeat fail the build" OFF)
set(OCLFEAT_SANITIZE "" CACHE STRING "Sanitizers for oclfeat's own code, such as address,undefined")

if(MSVC)
  set(oclfeat_flags /W4)
  set(oclfeat_errors /WX)
else()
  set(oclfeat_flags -Wall -Wextra)
  set(oclfeat_errors -Werror)
endif()
if(OCLFEAT_WARNINGS_AS_ERRORS)
  list(APPEND oclfeat_flags ${oclfeat_errors})
endif()
if(OCLFEAT_SANITIZE)
  # -O1 compiles instrumented code several times faster than a release build's -O3.
  list(APPEND oclfeat_flags -fsanitize=${OCLFEAT_SANITIZE} -fno-sanitize-recover=all
                            -fno-omit-frame-pointer -O1 -g1)
  add_link_options(-fsanitize=${OCLFEAT_SANITIZE})
endif()
# Only for C++: the benchmark's optional CUDA part has another compiler.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${oclfeat_flags}>")
