# SPDX-License-Identifier: Apache-2.0
# The installed library and programs, outside the checkout: from cmake --install, then from the
# Debian package, which is installed in the system and removed again.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

# A package depends only on other packages, which NPP is not.
configure_standalone build -DOCLFEAT_BENCHMARK_NPP=OFF
cmake --build build
choose_opencl_device
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"
write_picture picture.pgm

# Uses the installation under the prefix $1 in the three ways that a user would.
use_installation() {
    "$1/bin/example_oclfeat_features" picture.pgm --out=pictures
    build_consumer by-cmake "-DCMAKE_PREFIX_PATH=$1"
    by-cmake/consumer opencl
    by-cmake/unload "$PWD/by-cmake/libplugin.so"

    local -x PKG_CONFIG_PATH=$1/lib/pkgconfig
    read -ra flags < <(pkg-config --cflags --libs oclfeat)
    c++ -std=c++11 -Wall -Wextra -Werror "$root/.ci/consumer/main.cpp" "${flags[@]}" -o by-pkg-config
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir oclfeat) ./by-pkg-config opencl
}

step "cmake --install, moved to another prefix"
quietly cmake --install "$root/build" --prefix "$outside/first"
mv first prefix
use_installation "$outside/prefix"

step "The library's name, dependencies and symbols"
library=$(find prefix -name libopencv_oclfeat.so)
dynamic=$(readelf --dynamic "$library")
grep -F 'soname: [libopencv_oclfeat.so.3]' <<<"$dynamic" || fail "the SONAME is wrong"
if grep -F libOpenCL <<<"$dynamic"; then fail "the library links the ICD loader"; fi
# Every exported name is one that the public headers declare, and every declared function is there.
exported=$(nm --dynamic --defined-only --demangle --just-symbols "$library" |
    sed -E 's/^(typeinfo|typeinfo name|vtable|VTT) for //; s/^cv::oclfeat::(\w+).*/\1/' | sort -u)
declared=$(grep -rhoP 'CV_EXPORTS(_W)? (?!CV_WRAP_AS)(\S+ )?\K\w+(?=\(| :)' prefix/include | sort -u)
diff <(echo "$declared") <(echo "$exported") || fail "declared (<) and exported (>) names differ"

step "The Debian package"
quietly cpack --config "$root/build/CPackConfig.cmake" -B package
dpkg-deb --field package/oclfeat_*.deb Package Version Depends
trap 'as_root dpkg --purge oclfeat; rm -rf "$outside"' EXIT
as_root dpkg --install package/oclfeat_*.deb
use_installation /usr
