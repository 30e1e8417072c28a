#!/bin/bash
# The linters and the type checker. test.sh installs them.
set -euo pipefail
cd "$(dirname "$0")/.."

.venv/bin/ruff check
.venv/bin/ruff format --check
.venv/bin/mypy
.venv/bin/mypy --platform win32 --cache-dir .mypy_cache/windows scripts/clgauge

# Each version lays code out differently, and older ones cannot read GCC 16's headers.
[ -n "${CI-}" ] || command -v clang-format-22 clang-tidy-22 >/dev/null || exit 0
find benchmarks tests -name '*.[ch]pp' -o -name '*.cu' | xargs clang-format-22 --dry-run --Werror
gcc_folder=$(dirname "$("${CXX:-c++}" -print-libgcc-file-name)")

# clang-tidy spends its time in the libraries' headers, so it gets the sources in a few large units.
tidy() {
  local unit=build/tidy_$1.cpp
  shift
  printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' "$@" >"$unit"
  clang-tidy-22 --quiet "$unit" -- -std=c++23 "--gcc-install-dir=$gcc_folder" -I. -Ibenchmarks \
    -Wall -Wextra -Wno-missing-designated-field-initializers \
    -DCLGAUGE_VERSION='""' -DCLGAUGE_ONE_ITERATION='""' -DCL_TARGET_OPENCL_VERSION=300 -DCL_USE_DEPRECATED_OPENCL_1_2_APIS
}
{
  tidy engine benchmarks/{support,platform,platform/linux,opencl,measure,replay}/*.cpp
  tidy compiler benchmarks/families/{compiler,algorithm}/*.cpp
  tidy driver tests/fault_driver/*.cpp
  tidy capture benchmarks/layer/capture/*.cpp
  tidy layer benchmarks/layer/{.,intercept}/*.cpp tests/layer/sample_program.cpp
} &
tidy families benchmarks/{families,frontend}/*.cpp benchmarks/peers/bare_launch.cpp tests/cpp/*.cpp
tidy builtin benchmarks/families/builtin/*.cpp
wait $!
