#!/bin/bash
# Cross-builds dist/bench.exe, one file for x86-64 Windows 10 (1903) or later.
# Needs Debian or Ubuntu, and micromamba. A second run compiles only what has changed.
set -euo pipefail
# shellcheck source=scripts/package/libraries.sh
source "$(dirname "$0")/libraries.sh"
build=$root/build-windows
tools=$build/compiler/bin/x86_64-w64-mingw32

# Debian 12's MinGW would garble every path that is not ASCII.
install_compiler "$build/compiler" gxx_impl_win-64=15
install_packages mingw-w64-common # for its notices
gather_libraries
PATH=$build/compiler/bin:$PATH build_target bench -DCMAKE_SYSTEM_NAME=Windows "-DCMAKE_CXX_COMPILER=$tools-g++" \
  "-DCMAKE_RC_COMPILER=$tools-windres" "-DCLGAUGE_PORTABLE_LIBRARIES=$libraries"

install "$build/bench.exe" "$dist/"
notices_of mingw-w64-common | cat "$libraries/NOTICES.txt" - >"$dist/NOTICES-windows.txt"
say "made $dist/bench.exe"
