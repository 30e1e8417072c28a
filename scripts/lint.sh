#!/bin/bash
# The linters and the type checker. test.sh installs them, and configures the build that clang-tidy reads.
set -euo pipefail
cd "$(dirname "$0")/.."

.venv/bin/ruff check
.venv/bin/ruff format --check
.venv/bin/mypy
find benchmarks tests -name '*.[ch]pp' -o -name '*.cu' | xargs clang-format --dry-run --Werror
