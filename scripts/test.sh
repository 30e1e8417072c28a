#!/bin/bash
# Installs what is missing, builds, and runs the linters and all tests. Needs no GPU.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_build_packages pocl-opencl-icd libgtest-dev oclgrind clang-format clang-tidy chromium chromium-driver locales
install_python '.[test]'
build_target all -DCLGAUGE_TESTS=ON

scripts/lint.sh
"$build/unit_tests" --gtest_brief=1
tests/install/check.sh "$build"
"$venv/bin/pytest" -q
