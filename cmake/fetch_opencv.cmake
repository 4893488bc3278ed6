# SPDX-License-Identifier: Apache-2.0
# Puts OpenCV's source in FOLDER, whole or not at all, unless an earlier run has. Run with cmake -P.
# PYTHON is an interpreter that has pip, and VERSION is one such as 5.0.0, or empty for the newest.
#
# The source archive of OpenCV's Python package holds the whole of OpenCV.
cmake_minimum_required(VERSION 3.16...3.31)

set(package opencv-python-headless)
set(pins
    "4.14.0.94 --hash=sha256:4afa2ea1214453648be88259f035712454faa9039b686de7753569ba8eec1577"
    "5.0.0.93 --hash=sha256:b82f9831daab90b725c7c1ee1b36cb5732c367096ac76d119e64e14eb70d5f3c"
    "5.1.0.95 --hash=sha256:9002add14b121b9a0d64dcaff48e5cac69a7987efcf2847f7db075c2d3b9633b")
# pip asks the archive's setup.py for its name and version. That fails with scikit-build 1, which pip
# would choose if it were left to install these.
set(tools scikit-build==0.18.1 setuptools==75.8.0 wheel==0.45.1 packaging==24.2)

set(requirement ${package})
if(VERSION)
  list(FILTER pins INCLUDE REGEX "^${VERSION}[. ]")
  list(APPEND pins "${VERSION}.*")
  list(GET pins 0 release)
  string(APPEND requirement "==${release}")
endif()

get_filename_component(FOLDER "${FOLDER}" ABSOLUTE)
# Windows allows a path 259 characters, of which the archive's longest name takes 180.
set(part "${FOLDER}.oclfeat")
set(mark .fetched-by-oclfeat)
file(LOCK "${part}.lock")
if(EXISTS "${FOLDER}/${mark}")
  return()
elseif(EXISTS "${FOLDER}")
  message(FATAL_ERROR "${FOLDER} is not a complete download of this script's. Move it away.")
endif()
message(STATUS "Fetching OpenCV's source into ${FOLDER}")
file(REMOVE_RECURSE "${part}")
file(WRITE "${part}/requirement.txt" "${requirement}\n")

function(give_up cause)
  file(REMOVE_RECURSE "${part}")
  message(FATAL_ERROR "${FOLDER} was not made: ${cause}. Mend that, or name a folder of OpenCV's "
                      "source: -DOCLFEAT_OPENCV_SOURCE=FOLDER in CMAKE_ARGS for pip, or "
                      "--opencv=FOLDER for a script.")
endfunction()

function(run_python)
  execute_process(COMMAND "${PYTHON}" -m ${ARGN} WORKING_DIRECTORY "${part}"
                  RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    message(NOTICE "${log}")
    give_up("${ARGV0} failed (${status}), as shown above")
  endif()
endfunction()

set(ENV{PIP_USER} false) # It does not go with --target.
run_python(pip install --target tools ${tools})
file(TO_CMAKE_PATH "$ENV{PYTHONPATH}" path)
list(PREPEND path "${part}/tools")
if(WIN32)
  set(ENV{TMPDIR} "$ENV{USERPROFILE}") # pip unpacks it too, and the usual folder lies too deep.
else()
  list(JOIN path : path)
endif()
set(ENV{PYTHONPATH} "${path}")
run_python(pip download --no-deps --no-build-isolation --no-binary ${package} --dest archive
           --requirement requirement.txt)

file(GLOB archive "${part}/archive/*")
# The newest release may be a pinned one, which pip could not be told beforehand.
string(REGEX REPLACE ".*-([0-9.]+)\\.tar\\.gz$" "\\1" release "${archive}")
file(SHA256 "${archive}" digest)
if(pins MATCHES "${release} " AND NOT pins MATCHES "${release} --hash=sha256:${digest}")
  give_up("the index gave an archive of ${release} that has the wrong SHA-256, ${digest}")
endif()

# Unlike CMake's tar, this one fails on a full disk.
run_python(tarfile --extract "${archive}")
file(GLOB source "${part}/*/opencv")
file(TOUCH "${source}/${mark}")
file(RENAME "${source}" "${FOLDER}")
file(REMOVE_RECURSE "${part}")
