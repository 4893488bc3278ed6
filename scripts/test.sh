#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/test.sh [OPTION...]
#
# Installs what is missing, builds a minimal OpenCV with this module inside it, and runs the tests
# on OpenCL and on the CPU. The OpenCV build is kept in ${XDG_CACHE_HOME:-~/.cache}/oclfeat.
#
#   --opencv=WHICH  distro (the default), newest, a version such as 5.0.0, or a source folder
#   --soak[=N]      run N times as many random cases (by default 10)
#   --data=FOLDER   also test on the real images and published answers in FOLDER
#   --sanitize      build the module and its tests with AddressSanitizer and UBSan
#   --oclgrind      run the kernels under Oclgrind instead
#   --gtest_...     passed to the tests, such as --gtest_filter='*Harris*'
set -euo pipefail
# shellcheck source=scripts/lib/opencv.sh
source "$(dirname "$0")/lib/opencv.sh"

opencv=distro oclgrind=false cmake_arguments=() test_arguments=()
for argument; do
    case $argument in
    -h | --help) usage && exit ;;
    --opencv=*) opencv=${argument#*=} ;;
    --soak) export OCLFEAT_TEST_SOAK=10 ;;
    --soak=*)
        export OCLFEAT_TEST_SOAK=${argument#*=}
        [[ $OCLFEAT_TEST_SOAK =~ ^[1-9][0-9]*$ ]] || fail "$argument is not a positive number"
        ;;
    --data=*)
        [[ -d ${argument#*=} ]] || fail "$argument is not a folder"
        OCLFEAT_TEST_DATA=$(cd "${argument#*=}" && pwd)
        export OCLFEAT_TEST_DATA
        ;;
    --sanitize) cmake_arguments+=("-DOCLFEAT_SANITIZE=address,undefined") ;;
    --oclgrind) oclgrind=true ;;
    --gtest_*) test_arguments+=("$argument") ;;
    *) fail "unknown option $argument; see --help" ;;
    esac
done

configure_opencv "$opencv" "${cmake_arguments[@]}"
build_opencv_targets opencv_test_oclfeat
tests=$opencv_build/bin/opencv_test_oclfeat

if $oclgrind; then
    install_packages oclgrind
    step "Running the kernels under Oclgrind"
    "$root/modules/oclfeat/test/oclgrind.sh" "$tests" "${test_arguments[@]}"
else
    install_opencl
    choose_opencl_device
    step "Running the tests (a device's first run also compiles the kernels)"
    "$tests" "${test_arguments[@]}"
fi
