# SPDX-License-Identifier: Apache-2.0
# A ROS workspace: colcon builds the library alone and optimised, and then a package that uses it.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

install_packages make
"$python" -m venv "$work/colcon"
bin=$work/colcon/bin
"$bin/pip" install --quiet colcon-common-extensions

step package.xml
"$bin/python" -c 'from catkin_pkg.package import parse_package
warnings = []
parse_package(".", warnings)
assert not warnings, warnings'

step "colcon build"
rm -rf "$work/ros"
mkdir -p "$work/ros/src"
cd "$work/ros"
ln -s "$root" src/oclfeat
cp -r "$root/.ci/consumer" src
[[ $("$bin/colcon" list --packages-select oclfeat) == *"(ros.cmake)" ]] ||
    fail "colcon sees no CMake package"
MAKEFLAGS=-j$CMAKE_BUILD_PARALLEL_LEVEL "$bin/colcon" build \
    --cmake-args -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${extra_cmake_args[@]}"
grep -qx CMAKE_BUILD_TYPE:STRING=Release build/oclfeat/CMakeCache.txt || fail "it is not optimised"
[[ ! -e install/oclfeat/bin ]] || fail "programs were built"

step "The package that uses it"
choose_opencl_device
sh -c '. install/setup.sh && consumer opencl'
