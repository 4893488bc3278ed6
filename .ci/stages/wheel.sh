# SPDX-License-Identifier: Apache-2.0
# The Python package with an OpenCV of its own: as a wheel, and from git where none is installed.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

rm -rf "$work/wheel"
scripts/wheel.sh "--out=$work/wheel"
wheel=$(echo "$work"/wheel/*.whl)
contents=$("$python" -m zipfile --list "$wheel")
[[ $(grep -c '\.so' <<<"$contents") == 1 ]] || fail "the wheel holds more than one library"
for file in py.typed _native.pyi licenses/opencv/LICENSE licenses/nanobind/LICENSE; do
    grep -qF "/$file " <<<"$contents" || fail "the wheel lacks $file"
done
test_package "$wheel" opencv-python==4.14.0.94 opencv-python==5.1.0.95

# A stand-in that CMake finds first, and that is too old.
mkdir -p "$work/old-opencv"
echo 'set(OpenCV_VERSION 3.4.0)' >"$work/old-opencv/OpenCVConfig.cmake"
CMAKE_PREFIX_PATH=$work/old-opencv test_package "git+file://$root" opencv-python-headless
