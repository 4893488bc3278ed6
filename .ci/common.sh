# SPDX-License-Identifier: Apache-2.0
# What the stages share. They run in the repository's root and build in $work.
# shellcheck shell=bash
set -euo pipefail
export OCLFEAT_CMAKE_ARGS=${OCLFEAT_CMAKE_ARGS:--DOCLFEAT_WARNINGS_AS_ERRORS=ON}
# shellcheck source=scripts/lib/opencv.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/opencv.sh"
# shellcheck source=scripts/lib/runtimes.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/runtimes.sh"

cd "$root"
work=$root/build-ci
mkdir -p "$work"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# The tests use real images and published answers where a folder of them lies beside the clone.
if [[ -d ../shared/data ]]; then export OCLFEAT_TEST_DATA=${OCLFEAT_TEST_DATA:-$root/../shared/data}; fi

mypy=mypy==2.5.0
package_users=(benchmarks/{cpu,cpu_cases,helpers,package,quality,stacks}.py
    samples/python/{blur_zarr,cluster,track,track_videos}.py)

# test_package WHAT CV2...: has pip install WHAT in a fresh environment outside the checkout, and
# tests it there with no cv2, and then beside each of those from PyPI.
test_package() (
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cd "$outside"
    "$python" -m venv environment
    PATH=$outside/environment/bin:$PATH
    step "pip install $1"
    CMAKE_ARGS=$OCLFEAT_CMAKE_ARGS CMAKE_CXX_COMPILER_LAUNCHER=ccache pip install --quiet "$1"
    [[ $(pip freeze | grep -oP '^\w+' | xargs) == "numpy oclfeat" ]] || fail "it needs more than NumPy"
    exported=$(nm --dynamic --defined-only --just-symbols environment/lib/*/site-packages/oclfeat/*.so)
    [[ $exported == PyInit__native ]] || fail "the extension exports $exported"
    choose_opencl_device
    python -m oclfeat | tee report
    grep -q "Every answer is the CPU's" report || fail "no device was checked"

    pip install --quiet "$mypy" pytest scipy
    for cv2 in "${@:2}"; do
        step "Beside $cv2"
        pip install --quiet "$cv2"
        python -B -m pytest -q -p no:cacheprovider "$root/modules/oclfeat/misc/python/test"
    done
    step "With Dask"
    pip install --quiet "oclfeat[dask]" # The package is there, so this only adds its extra.
    python -B -m pytest -q -p no:cacheprovider "$root/samples/python/tests"
    step "The sweep's smallest rows"
    write_picture noise.pgm
    python -B "$root/benchmarks/cpu.py" noise.pgm --rows '32x32|\[:20\]' --budget 0 >sweep.md
    mypy --strict --package oclfeat
    mypy --config-file "$root/pyproject.toml" "${package_users[@]/#/$root/}"
)

# Builds .ci/consumer in the folder $1, with further CMake arguments.
build_consumer() {
    local build=$1
    shift
    rm -rf "$build"
    quietly cmake -S "$root/.ci/consumer" -B "$build" -GNinja "$@"
    cmake --build "$build"
}

# configure_with_conda NAME SPEC [CMAKE ARGUMENTS...]: configures the stand-alone build in $work/NAME
# against an OpenCV from conda-forge, and sets `prefix` to where that is. None of them has OpenCL.
configure_with_conda() {
    fetch_conda "$1" "$2"
    prefix=$cache/conda-$1
    # The prefix's C++ library is newer than the system compiler's, and OpenCV needs it.
    configure_standalone "$work/$1" "-DOpenCV_DIR=$(echo "$prefix"/lib/cmake/opencv[0-9])" \
        "-DCMAKE_CXX_STANDARD_LIBRARIES=$prefix/lib/libstdc++.so.6" "${@:3}"
}

# compile_objects BUILD PATTERN: compiles the object files whose paths start with the pattern. It runs
# their commands itself, because Ninja would first build the libraries that they are linked with.
compile_objects() (
    cd "$1"
    objects=$(ninja -t targets all | grep -oP "^($2).*\.o(bj)?(?=:)") || fail "$1 has no objects like $2"
    xargs -n 1 ninja -t commands -s <<<"$objects" | xargs -d '\n' -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" sh -c
    echo "$(wc -l <<<"$objects") files compile."
)
