# Sourced by run.sh and test.sh: installs what is missing on Debian or Ubuntu, and builds.
# Everything here speaks on standard error, so that standard output is bench's alone.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
venv=$root/.venv

say() { echo "clgauge: $*" >&2; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "no apt here, so nothing gets installed; docs/install.md has other routes"
    return
  fi
  local package missing=()
  for package; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} != 0 ] || return 0
  say "installing with apt: ${missing[*]}"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# For programs that only some tests need, and that some releases of the system lack.
install_offered() {
  local package
  for package; do
    if apt-cache show "$package" >/dev/null 2>&1; then
      install_packages "$package"
    else
      say "this system has no package $package, so the checks that need it run only if you have installed it"
    fi
  done
}

require_toolchain() {
  if ! command -v "${CXX:-c++}" >/dev/null || ! command -v cmake >/dev/null; then
    say "install GCC 16 and CMake 4.4 first; docs/install.md says where to get them"
    exit 2
  fi
}

# Takes further packages.
install_build_packages() {
  require_toolchain
  local packages=(ninja-build python3-venv ocl-icd-opencl-dev opencl-clhpp-headers libbenchmark-dev
    libboost-dev libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev "$@")
  if [ -z "${OCL_ICD_VENDORS-}${OCL_ICD_FILENAMES-}" ] && ! compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null; then
    packages+=(pocl-opencl-icd)
  fi
  install_packages "${packages[@]}"

  # For the SPIR-V rows. Each release of the system has its own versions of these two, and they must match.
  if ! compgen -c llvm-spirv >/dev/null && command -v apt-cache >/dev/null; then
    local version
    version=$(apt-cache pkgnames llvm-spirv- | sed 's/.*-//' | sort -n | head -1)
    [ -z "$version" ] || install_packages "clang-$version" "llvm-spirv-$version"
  fi
}

# Takes pip's name for the package, with any extras. The package finds bench in build/.
install_python() {
  local stamp="$venv/installed$1"
  [ "$stamp" -nt "$root/pyproject.toml" ] && return
  say "installing clgauge and its Python libraries into $venv"
  python3 -m venv "$venv"
  (cd "$root" && SKBUILD_WHEEL_CMAKE=false "$venv/bin/python" -m pip install --quiet --editable "$1" >&2)
  touch "$stamp"
}

# Takes a target, and then CMake's options.
build_target() {
  local target=$1
  shift
  if [ ! -e "$build/CMakeCache.txt" ]; then set -- -G Ninja "$@"; fi
  cmake -S "$root" -B "$build" --log-level=WARNING "$@" >/dev/null
  cmake --build "$build" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}
