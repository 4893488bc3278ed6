# SPDX-License-Identifier: Apache-2.0
# The CPU paths, cross-built for 64-bit Arm and run under qemu, give the bits that they give here.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages g++-aarch64-linux-gnu qemu-user
fetch_debian arm64 bookworm --arch=arm64 --include=libopencv-dev
arm=$cache/debian-arm64
# An installation would have linked the last two into the first.
libraries=$(printf "%s:" "$arm"/{lib/aarch64-linux-gnu,usr/lib,usr/lib/aarch64-linux-gnu{,/blas,/lapack}})

step "Building for both processors"
configure_standalone build
cmake --build build --target oclfeat_answers
configure_standalone "$work/aarch64" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ "-DOpenCV_DIR=$arm/usr/lib/aarch64-linux-gnu/cmake/opencv4" \
    "-DOCLFEAT_OPENCL_INCLUDE_DIR=$(opencl_headers)" -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined \
    -DOCLFEAT_BUILD_SAMPLES=OFF -DOCLFEAT_BUILD_BENCHMARKS=OFF
cmake --build "$work/aarch64" --target oclfeat_answers

get_opencv_source distro
frames=()
for name in rubberwhale1 rubberwhale2 basketball1 basketball2 graf1 graf3; do
    frames+=("$work/$name.pgm")
    "$python" -c 'import sys, PIL.Image; PIL.Image.open(sys.argv[1]).convert("L").save(sys.argv[2])' \
        "$opencv_source/samples/data/$name.png" "${frames[-1]}"
done

step "Comparing their answers"
build/bin/oclfeat_answers "${frames[@]}" >"$work/answers-here.txt"
qemu-aarch64 -cpu cortex-a72 -L "$arm" -E "LD_LIBRARY_PATH=$libraries" "$work/aarch64/bin/oclfeat_answers" \
    "${frames[@]}" >"$work/answers-arm.txt"
diff "$work"/answers-{here,arm}.txt || fail "Arm's answers (>) differ from this processor's (<)"
echo "All $(wc -l <"$work/answers-arm.txt") answers agree."
