#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/demo.sh [IMAGE...] [--out=FOLDER]
#
# Installs what is missing, builds oclfeat in build/ and takes each IMAGE, or else a photograph
# from OpenCV's documentation package, through every operation. The pictures go to FOLDER, by
# default out/. Other options are passed to example_oclfeat_features.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

photograph=$cache/building.jpg

# The package is unpacked, not installed: container images drop /usr/share/doc on installation.
fetch_photograph() (
    packaged=/usr/share/doc/opencv-doc/examples/data/building.jpg
    mkdir -p "$cache"
    if [[ -f $packaged ]]; then
        cp "$packaged" "$photograph"
        return
    fi
    has apt-get || fail "there is no apt to fetch a photograph; name one of your own"
    step "Fetching a photograph from the package opencv-doc"
    download=$cache/opencv-doc.part
    rm -rf "$download"
    mkdir "$download"
    cd "$download"
    private_apt deb download opencv-doc
    dpkg-deb --fsys-tarfile opencv-doc_*.deb | tar -x ".$packaged"
    mv ".$packaged" "$photograph"
    rm -rf "$download"
)

out=out images=() options=()
for argument; do
    case $argument in
    -h | --help) usage && exit ;;
    --out=*) out=${argument#*=} ;;
    -*) options+=("$argument") ;;
    *) images+=("$argument") ;;
    esac
done

install_compiler
install_packages libopencv-dev
install_opencl
if ((${#images[@]} == 0)); then
    [[ -f $photograph ]] || fetch_photograph
    images=("$photograph")
fi

step "Building oclfeat in $root/build"
configure_standalone "$root/build"
cmake --build "$root/build" --target example_oclfeat_features

step "Running example_oclfeat_features (a device's first run also compiles the kernels)"
"$root/build/bin/example_oclfeat_features" "${images[@]}" "--out=$out" "${options[@]}"
