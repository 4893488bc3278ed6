# SPDX-License-Identifier: Apache-2.0
# Sets OCLFEAT_DIAGNOSTICS, the compiler's options for warnings and sanitizers. Inside OpenCV they go
# to this module and its tests alone, so switching an option does not rebuild OpenCV.

option(OCLFEAT_WARNINGS_AS_ERRORS "Make compiler warnings in oclfeat fail the build" OFF)
set(OCLFEAT_SANITIZE "" CACHE STRING "Sanitizers for oclfeat's own code, such as address,undefined")

if(MSVC)
  set(OCLFEAT_DIAGNOSTICS /W4)
  set(oclfeat_errors /WX)
else()
  set(OCLFEAT_DIAGNOSTICS -Wall -Wextra)
  set(oclfeat_errors -Werror)
endif()
if(OCLFEAT_WARNINGS_AS_ERRORS)
  list(APPEND OCLFEAT_DIAGNOSTICS ${oclfeat_errors})
endif()
if(OCLFEAT_SANITIZE)
  # -O1 compiles instrumented code several times faster than a release build's -O3.
  list(APPEND OCLFEAT_DIAGNOSTICS -fsanitize=${OCLFEAT_SANITIZE} -fno-sanitize-recover=all
                                  -fno-omit-frame-pointer -O1 -g1)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND OCLFEAT_DIAGNOSTICS -Wno-tsan) # Of the fence after streamed stores, which it ignores.
  endif()
  add_link_options(-fsanitize=${OCLFEAT_SANITIZE})
endif()
