#!/bin/bash
# Makes the downloads for x86-64 Linux with glibc 2.28 or later, in dist/: a wheel, and its bench as one file.
# Needs Debian or Ubuntu, and micromamba. A second run compiles only what has changed.
set -euo pipefail
# shellcheck source=scripts/package/libraries.sh
source "$(dirname "$0")/libraries.sh"
work=$root/build-linux
tools=$work/tools

install_compiler "$work/compiler" gxx_impl_linux-64=16 sysroot_linux-64=2.28
gather_libraries
if [ ! -e "$tools/bin/auditwheel" ]; then
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet auditwheel patchelf scikit-build-core
fi
PATH=$tools/bin:$PATH

rm -rf "$work/wheels"
CXX=$work/compiler/bin/x86_64-conda-linux-gnu-g++ pip wheel --verbose --no-deps --no-build-isolation --wheel-dir "$work/wheels" \
  --config-settings "build-dir=$work/cmake" --config-settings "cmake.define.CLGAUGE_PORTABLE_LIBRARIES=$libraries" "$root" >&2
# This refuses a symbol that is too new, and tags the wheel.
auditwheel repair --plat manylinux_2_28_x86_64 --only-plat --wheel-dir "$dist" "$work"/wheels/*.whl

install "$work/cmake/bench" "$dist/bench-linux-x86_64"
cp "$libraries/NOTICES.txt" "$dist/NOTICES-linux.txt"
say "made" "$dist"/*linux*
