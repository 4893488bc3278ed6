#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/test.sh [OPTION...]
#
# Installs what is missing, builds a minimal OpenCV with this module inside it, and runs the tests
# on OpenCL and on the CPU. The OpenCV build is kept in ${XDG_CACHE_HOME:-~/.cache}/oclfeat.
#
#   --opencv=WHICH  distro (the default), newest, a version such as 5.0.0, or a source folder
#   --build=KIND    build that OpenCV as static, world or no-opencl
#   --runtime=NAME  fetch and use another OpenCL runtime: mesa25, mesa26, zink, pocl7 or intel
#   --shapes=ROW    use the kernels of another device: nvidia, intel, amd, mesa, mali, adreno, gpu or cpu
#   --tests=SET     all; answers, the accuracy, detector and tracker tests; quick, a few of
#                   those; or cpu, the vector code at each instruction set.
#                   The default is answers with --runtime, and otherwise all
#   --soak[=N]      run N times as many random cases (by default 10)
#   --data=FOLDER   also test on the real images and published answers in FOLDER
#   --sanitize      build the module and the tests under AddressSanitizer and UBSan
#   --races         run the tests of shared objects under ThreadSanitizer, on the CPU
#   --oclgrind      run the kernels under Oclgrind instead
#   --gtest_...     passed to the tests, such as --gtest_filter='*Harris*'
#   --test_...      likewise, such as --test_tag_skip=long
set -euo pipefail
# shellcheck source=scripts/lib/opencv.sh
source "$(dirname "$0")/lib/opencv.sh"
# shellcheck source=scripts/lib/runtimes.sh
source "$(dirname "$0")/lib/runtimes.sh"
# shellcheck source=scripts/lib/test_sets.sh
source "$(dirname "$0")/lib/test_sets.sh"

opencv=distro flavour="" runtime="" chosen="" launcher=() oclgrind=false sanitize=false races=false cmake_arguments=() test_arguments=()
for argument; do
    case $argument in
    -h | --help) usage && exit ;;
    --opencv=*) opencv=${argument#*=} ;;
    --build=*) flavour=${argument#*=} ;;
    --runtime=*) runtime=${argument#*=} ;;
    --shapes=*)
        export OPENCV_OCLFEAT_SHAPES=${argument#*=}
        [[ $OPENCV_OCLFEAT_SHAPES =~ ^(nvidia|intel|amd|mesa|mali|adreno|gpu|cpu)$ ]] || fail "$argument names no row; see --help"
        ;;
    --tests=*) chosen=${argument#*=} ;;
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
    --sanitize) sanitize=true ;;
    --races) races=true ;;
    --oclgrind) oclgrind=true ;;
    --gtest_* | --test_*) test_arguments+=("$argument") ;;
    *) fail "unknown option $argument; see --help" ;;
    esac
done

if $oclgrind && { $sanitize || ((${#test_arguments[@]})); }; then
    fail "--oclgrind chooses its own tests, and goes with neither --sanitize nor --gtest_ options"
fi
if $races && { $sanitize || $oclgrind; }; then fail "--races goes with neither --sanitize nor --oclgrind"; fi
if $oclgrind && [[ -n $runtime ]]; then fail "--oclgrind is a runtime itself, and goes without --runtime"; fi
if $sanitize; then
    cmake_arguments+=("-DOCLFEAT_SANITIZE=address,undefined")
    chosen=${chosen:-sanitized}
    set_sanitizer_options
elif $races; then
    cmake_arguments+=(-DOCLFEAT_SANITIZE=thread)
    chosen=${chosen:-races}
    # The driver and OpenCV's pool of threads are not instrumented, so their hand-overs look like races.
    export OPENCV_FOR_THREADS_NUM=1
elif [[ -n $runtime ]]; then
    chosen=${chosen:-answers}
fi
choose_tests "${chosen:-all}"
[[ -z $runtime ]] || use_runtime "$runtime"

configure_opencv "$opencv" "${cmake_arguments[@]}"
build_opencv_targets opencv_test_oclfeat
tests=$opencv_build/bin/opencv_test_oclfeat

if $oclgrind; then
    install_packages oclgrind
    step "Running the kernels under Oclgrind"
    "$root/modules/oclfeat/test/oclgrind.sh" "$tests"
elif [[ $chosen == cpu ]]; then
    # Without one feature the library takes the level below it.
    for disabled in '' AVX512-SKX AVX2 SSE4.1; do
        step "Running the CPU path${disabled:+ without $disabled}"
        run_tests env OPENCV_OPENCL_DEVICE=disabled "OPENCV_CPU_DISABLE=$disabled" "$tests" "${test_arguments[@]}"
    done
else
    if [[ $flavour != no-opencl ]]; then
        install_opencl
        choose_opencl_device
        export OCLFEAT_TEST_REQUIRE_DEVICE=1
    fi
    # Saving a binary for this cache makes PoCL compile each kernel twice, and PoCL has its own.
    export OPENCV_OPENCL_CACHE_ENABLE=${OPENCV_OPENCL_CACHE_ENABLE:-0}
    step "Running the tests (a device's first run also compiles the kernels)"
    run_tests "${launcher[@]}" "$tests" "${test_arguments[@]}"
fi
