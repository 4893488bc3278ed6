#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/registers.sh [GPU...]
#
# Compiles the headline programs with other vendors' compilers, which needs no GPU, and prints each
# kernel's registers, scratch memory and code size. Fails if a kernel has scratch memory that
# registers.py does not list, or takes over 84 registers on gfx90c. It needs micromamba, and leaves
# the programs in a new build/programs.*.
#
#   tgllp, acm-g10    Intel's compiler, for Tiger Lake and Arc
#   gfx90c, gfx1030   AMD's, for Ryzen APUs and Radeon RX 6000
#   renoir            Mesa's radeonsi, for Ryzen APUs
#   g610, a660        Mesa's Panfrost and freedreno, for Mali-G610 and Adreno 660
set -euo pipefail
# shellcheck source=scripts/lib/runtimes.sh
source "$(dirname "$0")/lib/runtimes.sh"

declare -A row_of=([tgllp]=intel [acm-g10]=intel [gfx90c]=amd [gfx1030]=amd [renoir]=mesa [g610]=mali [a660]=adreno)
(($#)) || set -- tgllp acm-g10 gfx90c gfx1030 renoir g610 a660
for gpu; do
    case $gpu in -h | --help) usage && exit ;; esac
    [[ -v row_of[$gpu] ]] || fail "unknown GPU $gpu; see --help"
done

install_standalone
install_packages ocl-icd-libopencl1 python3-pyelftools python3-yaml
step "Building the benchmark"
configure_standalone "$root/build"
cmake --build "$root/build" --target oclfeat_benchmark
programs=$(mktemp -d "$root/build/programs.XXXXXX")
echo "The programs go to $programs"

# Runs the headline rows with the tuning row $1, on the runtime that compiles soonest, to collect
# their programs. The first size has aligned rows, and the second has not.
collect_programs() (
    mkdir -p "$programs/$1"
    use_runtime intel
    export OPENCV_OCLFEAT_SHAPES=$1 OPENCV_OCLFEAT_DUMP_DIR=$programs/$1 OPENCV_OCLFEAT_TUNING=
    export OPENCV_OPENCL_BUILD_EXTRA_OPTIONS=-cl-opt-disable OPENCV_OPENCL_CACHE_ENABLE=0
    export CL_CONFIG_CPU_FORCE_LOCAL_MEM_SIZE=32KB # As on Mali and Adreno, which have the least.
    write_picture "$programs/picture.pgm"
    run=("${launcher[@]}" "$root/build/bin/oclfeat_benchmark" "$programs/picture.pgm" --check-only
        --columns=ours)
    quietly "${run[@]}" --sizes=752x480,1241x376 \
        '--rows=targets,histograms,ORB1000/,hamming1000/,gaussian7/8U$'
    quietly "${run[@]}" --sizes=2560x1440 --rows=pyramid5,grid4/
    quietly "${run[@]}" --sizes=320x240 --tracking --rows=tracker,200
)

status=0
for gpu; do
    row=${row_of[$gpu]}
    [[ -d $programs/$row ]] || collect_programs "$row"
    case $row in
    intel)
        fetch_debian ocloc bookworm --include=intel-opencl-icd
        launch_in_debian ocloc
        ;;
    amd)
        fetch_conda rocm rocm-device-libs=6.4 clang=19
        launcher=(env "PATH=$cache/conda-rocm/bin:$PATH" "ROCM_DEVICE_LIBS=$cache/conda-rocm/lib/amdgcn/bitcode")
        ;;
    mesa) use_runtime mesa25 ;;
    adreno) use_runtime mesa26 ;;
    mali)
        install_packages qemu-user
        fetch_backports mesa26-arm64 --arch=arm64 --include=mesa-opencl-icd,mesa-drm-shim,ocl-icd-libopencl1,python3
        launcher=(env -u OCL_ICD_VENDORS "ARM_MESA=$cache/debian-mesa26-arm64")
        ;;
    esac
    step "Compiling for $gpu"
    "${launcher[@]}" "$python" "$root/scripts/registers.py" "$gpu" "$programs/$row"/*.cl || status=1
done
exit $status
