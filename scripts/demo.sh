#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/demo.sh [IMAGE...] [--video=FILE] [--out=FOLDER]
#
# Installs what is missing and builds oclfeat in build/. Then takes each IMAGE through the filters
# and detectors, and tracks the first 100 frames of the video, each on the CPU, on the OpenCL device
# and in stock OpenCV. If neither is named, both come from OpenCV's documentation package. Pictures
# go to FOLDER, by default out/. Other options are passed to example_oclfeat_features.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

examples=$cache/examples

# The package is unpacked, not installed: container images drop /usr/share/doc on installation.
fetch_examples() {
    local folder=/usr/share/doc/opencv-doc/examples/data
    local files=("$folder/building.jpg" "$folder/vtest.avi")
    mkdir result
    if [[ -f ${files[0]} && -f ${files[1]} ]]; then
        cp "${files[@]}" result
    else
        has apt-get || fail "there is no apt to fetch a photograph and a video; name your own"
        step "Fetching a photograph and a video from the package opencv-doc"
        private_apt deb download opencv-doc
        dpkg-deb --fsys-tarfile opencv-doc_*.deb | tar -x "${files[@]/#/.}"
        mv "${files[@]/#/.}" result
    fi
}

out=out video="" images=() options=()
for argument; do
    case $argument in
    -h | --help) usage && exit ;;
    --out=*) out=${argument#*=} ;;
    --video=*) video=${argument#*=} ;;
    -*) options+=("$argument") ;;
    *) images+=("$argument") ;;
    esac
done

install_standalone
install_opencl
if [[ ${#images[@]} == 0 && -z $video ]]; then
    fetch_once "$examples" fetch_examples
    images=("$examples/building.jpg") video=$examples/vtest.avi
fi

step "Building oclfeat in $root/build"
configure_standalone "$root/build"
cmake --build "$root/build" --target example_oclfeat_features ${video:+example_oclfeat_track}

if ((${#images[@]})); then
    step "Filters and detectors (a device's first run also compiles the kernels)"
    "$root/build/bin/example_oclfeat_features" "${images[@]}" "--out=$out" "${options[@]}"
fi
if [[ -n $video ]]; then
    step "Tracking $video"
    "$root/build/bin/example_oclfeat_track" --compare --frames=100 --every=25 "--out=$out/tracks" \
        -- "$video"
fi
