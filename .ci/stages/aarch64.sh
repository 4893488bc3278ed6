# SPDX-License-Identifier: Apache-2.0
# The CPU paths, cross-built for 64-bit Arm and run under qemu, give the bits that they give here.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/lib/arm.sh
source "$root/scripts/lib/arm.sh"

install_arm_tools

step "Building for both processors"
configure_standalone build
cmake --build build --target oclfeat_answers
configure_arm "$work/aarch64"
cmake --build "$work/aarch64" --target oclfeat_answers

get_opencv_source distro
frames=()
for name in rubberwhale1 rubberwhale2 basketball1 basketball2 graf1 graf3; do
    frames+=("$work/$name.pgm")
    write_pgm "$opencv_source/samples/data/$name.png" "${frames[-1]}"
done

step "Comparing their answers"
build/bin/oclfeat_answers "${frames[@]}" >"$work/answers-here.txt"
run_on_arm -cpu cortex-a72 "$work/aarch64/bin/oclfeat_answers" "${frames[@]}" >"$work/answers-arm.txt"
diff "$work"/answers-{here,arm}.txt || fail "Arm's answers (>) differ from this processor's (<)"
echo "All $(wc -l <"$work/answers-arm.txt") answers agree."
