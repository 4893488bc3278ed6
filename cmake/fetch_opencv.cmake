# SPDX-License-Identifier: Apache-2.0
# Puts OpenCV's source in FOLDER, which must not exist. Run with cmake -P. PYTHON is an interpreter
# that has pip, and VERSION is one such as 5.0.0, or empty for the newest.
#
# The source archive of OpenCV's Python package holds the whole of OpenCV.

set(package opencv-python-headless)
set(requirement ${package})
if(VERSION)
  string(APPEND requirement "==${VERSION}.*")
endif()

set(part "${FOLDER}.download")
file(REMOVE_RECURSE "${part}")
file(MAKE_DIRECTORY "${part}")
set(ENV{TMPDIR} "${part}")
# pip goes on to run the archive's setup.py, which needs build tools that may be missing or too new.
# Only what pip has unpacked by then matters, so its own verdict does not.
execute_process(COMMAND "${PYTHON}" -m pip download --no-deps --no-build-isolation --no-clean
                        --no-binary ${package} "${requirement}"
                WORKING_DIRECTORY "${part}" OUTPUT_VARIABLE log ERROR_VARIABLE log)
file(GLOB source "${part}/pip-download-*/*/opencv")
if(NOT source)
  message(FATAL_ERROR "pip could not fetch the source of ${requirement}:\n${log}")
endif()
file(RENAME "${source}" "${FOLDER}")
file(REMOVE_RECURSE "${part}")
