#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/ptx.sh FOLDER
#
# Checks the kernels' blocks for NVIDIA without a GPU. FOLDER holds programs that a run with
# OPENCV_OCLFEAT_SHAPES=nvidia wrote to its OPENCV_OCLFEAT_DUMP_DIR. clang compiles each as NVIDIA's
# driver would see it, and ptxas assembles the result, since clang does not read the text of an asm
# statement. Fails unless every instruction that the sources name in one was assembled. Also fails
# if a program gives min, max or clamp a vector of integers and a scalar, which Oclgrind gets wrong.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

case ${1:-} in -h | --help) usage && exit ;; esac
programs=("${1:-}"/*.cl)
[[ $# == 1 && -f ${programs[0]} ]] || fail "give one folder of dumped programs; see --help"

install_packages clang-22 python3-venv
install_python_tools nvidia-cuda-nvcc-cu12==12.9.86
ptxas=$(echo "$tools"/lib/*/site-packages/nvidia/cuda_nvcc/bin/ptxas)
compiled=$(mktemp -d)
trap 'rm -rf "$compiled"' EXIT

# NVIDIA's compiler defines this macro. An installed CUDA toolkit is hidden, or clang would write a
# version of PTX that this ptxas may not know.
as_nvidia=(-cl-std=CL1.2 -D__NV_CL_C_VERSION=120 -target nvptx64-nvidia-cuda
    --cuda-feature=+ptx80 "--cuda-path=$compiled")

step "Compiling ${#programs[@]} programs for NVIDIA's sm_53 and sm_90"
for program in "${programs[@]}"; do
    for arch in 53 90; do
        read -ra defines < <(sed -n "1s,^//\(.*CUDA_ARCH=\)[0-9]*,\1$arch,p" "$program")
        ptx=$compiled/${program##*/}.$arch.ptx
        quietly clang-22 "${as_nvidia[@]}" -march=sm_$arch -O1 -S -w "${defines[@]}" "$program" -o "$ptx"
        # With -c, OpenCL's built-in functions may stay undefined.
        if grep -q 'begin inline asm' "$ptx"; then quietly "$ptxas" -arch=sm_$arch -O0 -c "$ptx" -o "$compiled/code"; fi
    done
done

# The mangled names of min, max and clamp with a vector of integers and a scalar; see lib/vendor.cl.
if grep -lE '_Z(3min|3max|5clamp)Dv[0-9]+_[chstijlm]{2}' "$compiled"/*.ptx; then
    fail "these programs bound a vector by a scalar, which Oclgrind answers at random"
fi

assembled=$(sed -n '/begin inline asm/,/end inline asm/p' "$compiled"/*.ptx)
[[ -n $assembled ]] || fail "no program has inline PTX; does its guard still test __NV_CL_C_VERSION?"
named=$(grep -rhzoP '\b_*asm_*\b[\w\s]*\(\s*"[\s{]*\K[\w.]+' "$root/modules/oclfeat/src/opencl" | tr '\0' '\n' | sort -u)
for instruction in $named; do
    grep -qwF "$instruction" <<<"$assembled" || fail "none of these programs uses $instruction"
done
echo "ptxas accepts every inline instruction: ${named//$'\n'/ }"
