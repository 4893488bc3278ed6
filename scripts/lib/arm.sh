# SPDX-License-Identifier: Apache-2.0
# Builds for 64-bit Arm against Debian's OpenCV, and runs the result under qemu.
# shellcheck shell=bash
# shellcheck source=scripts/lib/runtimes.sh
source "$(dirname "${BASH_SOURCE[0]}")/runtimes.sh"

arm_root=$cache/debian-arm64

install_arm_tools() {
    install_compiler
    install_packages g++-aarch64-linux-gnu python3-pil qemu-user
    fetch_debian arm64 bookworm --arch=arm64 --include=libopencv-dev
}

# Configures the cross-build in the folder $1.
configure_arm() {
    configure_standalone "$1" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ "-DOpenCV_DIR=$arm_root/usr/lib/aarch64-linux-gnu/cmake/opencv4" \
        "-DOCLFEAT_OPENCL_INCLUDE_DIR=$(opencl_headers)" -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined \
        -DOCLFEAT_BUILD_SAMPLES=OFF -DOCLFEAT_BUILD_BENCHMARKS=OFF
}

# run_on_arm QEMU-OPTIONS... PROGRAM ARGUMENTS...
run_on_arm() {
    local libraries
    # An installation would have linked the last two into the first.
    libraries=$(printf "%s:" "$arm_root"/{lib/aarch64-linux-gnu,usr/lib,usr/lib/aarch64-linux-gnu{,/blas,/lapack}})
    qemu-aarch64 -L "$arm_root" -E "LD_LIBRARY_PATH=$libraries" "$@"
}

# Writes the picture $1 to $2 in grey, in the one format that those programs read.
write_pgm() {
    "$python" -c 'import sys, PIL.Image; PIL.Image.open(sys.argv[1]).convert("L").save(sys.argv[2])' "$@"
}
