#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/python.sh [OPTION...]
#
# Installs what is missing, builds a minimal cv2 that holds cv2.oclfeat, and says how to import it.
# It shares its OpenCV build with scripts/test.sh.
#
#   --opencv=WHICH  distro (the default), newest, a version such as 5.0.0, or a source folder
#   --python=PATH   the interpreter to build for, with NumPy (by default the distribution's)
#   --test          then run the Python tests
set -euo pipefail
# shellcheck source=scripts/lib/opencv.sh
source "$(dirname "$0")/lib/opencv.sh"

opencv=distro run_tests=false
for argument; do
    case $argument in
    -h | --help) usage && exit ;;
    --opencv=*) opencv=${argument#*=} ;;
    --python=*)
        python=$("${argument#*=}" -c 'import numpy, sys; print(sys.executable)') ||
            fail "$argument is not an interpreter that has NumPy"
        ;;
    --test) run_tests=true ;;
    *) fail "unknown option $argument; see --help" ;;
    esac
done

configure_opencv "$opencv"
[[ -f $opencv_build/modules/python3/cmake_install.cmake ]] ||
    fail "OpenCV found no C headers or no NumPy for $python"
build_opencv_targets opencv_python3

# A copy, so that later builds of the tests leave the importable module alone.
step "Installing into $opencv_prefix"
for component in libs python; do
    quietly cmake --install "$opencv_build" --component $component
done

install_opencl
choose_opencl_device
export PYTHONPATH=$opencv_prefix/python
"$python" -c 'import cv2; cv2.oclfeat.GridDetector.create()'

if $run_tests; then
    install_packages python3-pytest python3-scipy
    step "Running the Python tests"
    "$python" -m pytest "$root/modules/oclfeat/misc/python/test"
fi

step "cv2.oclfeat is ready. To use it:"
printf 'export PYTHONPATH=%q\n' "$PYTHONPATH"
[[ -z ${OPENCV_OPENCL_DEVICE:-} ]] || printf 'export OPENCV_OPENCL_DEVICE=%q\n' "$OPENCV_OPENCL_DEVICE"
printf "%q -c 'import cv2; help(cv2.oclfeat.convolve)'\n" "$python"
