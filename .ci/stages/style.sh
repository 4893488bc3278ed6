# SPDX-License-Identifier: Apache-2.0
# Formatting, the linters of Python and shell, and the documentation of every public name.
# shellcheck shell=bash source=.ci/common.sh
source "$(dirname "$0")/../common.sh"

step clang-format
git ls-files -z '*.cpp' '*.hpp' '*.h' '*.cl' '*.cu' | xargs -0 clang-format --dry-run --Werror

step shellcheck
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources

step "ruff and mypy"
install_python_tools ruff==0.17.8 "$mypy"
git ls-files -z '*.py' | xargs -0 "$tools/bin/ruff" check
git ls-files -z '*.py' | xargs -0 "$tools/bin/ruff" format --check
# What imports the package is checked against its stubs, in the pip stage.
git ls-files -z '*.py' ':!*/test/*' ':!*/tests/*' ':!python' "${package_users[@]/#/:!}" |
    xargs -0 "$tools/bin/mypy"

step Doxygen
# OpenCV's manual is built with EXTRACT_ALL, which hides only the warnings about undocumented names.
export DOXYGEN_OUTPUT=$work/doxygen
DOXYGEN_EXTRACT_ALL=YES doxygen .ci/Doxyfile 2>"$work/doxygen.log"
DOXYGEN_EXTRACT_ALL=NO doxygen .ci/Doxyfile 2>&1 | sed -n '/not documented/p' >>"$work/doxygen.log"
if grep -F modules/oclfeat/ "$work/doxygen.log"; then fail "Doxygen warns about the headers"; fi
