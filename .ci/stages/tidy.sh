# SPDX-License-Identifier: Apache-2.0
# clang-tidy, with clang's own warnings, on all C++ code.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

# OpenCV's build has flags that clang lacks, and one that its own test macros break under clang.
flags=(-Wno-error -Wno-unknown-warning-option -Wno-suggest-override)
# GCC 12's std::stable_sort uses a deprecated function. The build itself refuses our own such uses.
flags+=(-Wno-deprecated-declarations)
# From version 22 on, the checks pass over system headers, which saves two thirds of their time.
flags+=(--system-header-prefix=opencv2/ --no-system-header-prefix=opencv2/oclfeat)

# tidy BUILD PATHSPEC...: checks those files with the compile commands of BUILD.
tidy() {
    git ls-files -z "${@:2}" |
        xargs -0 -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" clang-tidy-22 -p "$1" --quiet \
            "${flags[@]/#/--extra-arg=}" 2>&1 |
        sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
}
suites=('modules/oclfeat/test/*.cpp' 'modules/oclfeat/perf/*.cpp')
status=0

step "The library, the Python package, the samples and the benchmark"
install_python_tools 'nanobind>=3.1,<4'
configure_standalone "$work/tidy" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DOCLFEAT_BUILD_PYTHON=ON \
    -DOCLFEAT_INSTALL=OFF "-DPython_EXECUTABLE=$tools/bin/python" \
    "-Dnanobind_DIR=$("$tools/bin/python" -m nanobind --cmake_dir)"
tidy "$work/tidy" '*.cpp' "${suites[@]/#/:!}" || status=1

step "The tests"
# In a folder of its own, so that neither group of stages waits for the other's OpenCV build.
own_build=$work/tidy-tests configure_opencv distro
tidy "$work/tidy-tests" "${suites[@]}" || status=1
exit $status
