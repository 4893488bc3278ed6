# SPDX-License-Identifier: Apache-2.0
# The module inside a static OpenCV, inside opencv_world, and inside an OpenCV without OpenCL; and
# the stand-alone build against the first two.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

scripts/test.sh --build=static --tests=quick
scripts/test.sh --build=world --tests=quick
scripts/test.sh --build=no-opencl

choose_opencl_device
write_picture "$work/picture.pgm"
for flavour in static world; do
    get_opencv_source distro
    build_opencv_targets opencv_samples_oclfeat
    "$opencv_build/bin/example_oclfeat_corners" "$work/picture.pgm" "$work/corners.png" | grep 'on OpenCL'

    step "Stand-alone, against the $flavour OpenCV"
    build=$work/against-$flavour
    configure_standalone "$build" "-DOpenCV_DIR=$opencv_build" -DCMAKE_BUILD_TYPE=None \
        -DOCLFEAT_BUILD_SAMPLES=OFF -DOCLFEAT_BUILD_BENCHMARKS=OFF
    cmake --build "$build"
    quietly cmake --install "$build" --prefix "$build/prefix"
    build_consumer "$build/consumer" "-DCMAKE_PREFIX_PATH=$build/prefix" "-DOpenCV_DIR=$opencv_build"
    "$build/consumer/consumer" opencl
done
