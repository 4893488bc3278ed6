#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: scripts/wheel.sh [OPTION...]
#
# Installs what is missing, and builds a wheel that holds its own OpenCV and needs only NumPy. That
# OpenCV is built once, and kept in ${XDG_CACHE_HOME:-~/.cache}/oclfeat.
#
#   --python=PATH  the interpreter to build for (by default the distribution's); a wheel for 3.12
#                  or later serves every version from 3.12 on
#   --out=FOLDER   where the wheel and the source archive go (by default dist/)
set -euo pipefail
# shellcheck source=scripts/lib/own_files.sh
source "$(dirname "$0")/lib/own_files.sh"

out=dist packages=(python3-dev python3-venv)
for argument; do
    case $argument in
    -h | --help) usage && exit ;;
    --python=*)
        python=${argument#*=} packages=()
        has "$python" || fail "$argument is not an interpreter"
        ;;
    --out=*) out=${argument#*=} ;;
    *) fail "unknown option $argument; see --help" ;;
    esac
done

version=$(sed -n 's/^project(oclfeat VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
require_own_or_absent "$out/oclfeat-$version.tar.gz" # Before the long build.

install_compiler
install_packages "${packages[@]}"
mkdir -p "$out"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$python" -m venv "$scratch/tools"
PATH=$scratch/tools/bin:$PATH
pip install --quiet build auditwheel patchelf

step "Building the source archive, and the wheel from it (the first run also builds OpenCV)"
CMAKE_ARGS="-DOCLFEAT_OWN_OPENCV=ON ${OCLFEAT_CMAKE_ARGS:-}" \
    python -m build --outdir "$scratch/built" "$root"

step "Tagging the wheel with the oldest systems that it runs on"
auditwheel repair --wheel-dir "$scratch/tagged" "$scratch"/built/*.whl
publish "$out" "$scratch"/tagged/*.whl "$scratch"/built/*.tar.gz
