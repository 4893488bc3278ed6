#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/arm_model.sh PICTURE [--rows=REGEX] [--size=WxH]
#
# Models the CPU path on one core of a Neoverse N1, beside Debian's OpenCV, without an Arm machine.
# qemu records the instructions of each call, and llvm-mca gives their cycles. The model knows no
# cache misses and no mispredicted branches. It builds in build-arm, and prints a Markdown table.
#
#   --rows=REGEX   the catalogue's rows whose names contain a match; by default the main ones
#   --size=WxH     of the picture's top left corner, which the calls read; by default 752x480
set -euo pipefail
# shellcheck source=scripts/lib/arm.sh
source "$(dirname "$0")/lib/arm.sh"

rows='^(convolve[359]/(8U|32F)|(sobel|laplacian)3/8U-16S|flow(Normalized)?200|tracker'
rows+='|(sharpen3|binomial5|gaussian[57]|log9|pyrDown|pyramid5|harris3|equalizeHist|CLAHE|FAST'
rows+='|(goodFeatures|ORB|hamming)1000)/8U)$'
picture='' size=752x480
for argument; do
    case $argument in
    -h | --help) usage && exit ;;
    --rows=*) rows=${argument#*=} ;;
    --size=*) size=${argument#*=} ;;
    -*) fail "unknown option $argument; see --help" ;;
    *) picture=$argument ;;
    esac
done
[[ -f $picture ]] || fail "give a detailed photograph; see --help"
[[ $size =~ ^[1-9][0-9]{0,3}x[1-9][0-9]{0,3}$ ]] || fail "--size=$size is not like 752x480"

install_arm_tools
install_packages llvm-19
traces=$(mktemp -d)
trap 'rm -rf "$traces"' EXIT
write_pgm "$picture" "$traces/picture.pgm" 2>/dev/null || fail "$picture cannot be read as an image"

step "Building for Arm"
build=$root/build-arm
configure_arm "$build"
cmake --build "$build" --target oclfeat_traced
c++ -std=c++17 -O2 -shared -fPIC "$root/scripts/arm_model/plugin.cpp" -o "$traces/plugin.so"

step "Tracing and modelling the calls"
for side in ours stock; do
    run_on_arm -cpu neoverse-n1 -plugin "$traces/plugin.so" "$build/bin/oclfeat_traced" \
        "$traces/picture.pgm" "${size%x*}" "${size#*x}" "$rows" $side >"$traces/$side"
done
"$python" "$root/scripts/arm_model/model.py" "$traces"/{ours,stock}
