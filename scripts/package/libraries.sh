# Sourced by linux.sh and windows.sh: gathers the libraries that go into a download, for cmake/Portable.cmake.
# They are this system's own versions, so that a download is made of what the tests have run.
# shellcheck shell=bash

# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"
libraries=$root/build-libraries
dist=$root/dist

# From the archives that apt already uses, without changing its settings. Takes source packages.
unpack_sources() (
  mkdir -p "$libraries/apt"/{sources,lists/partial}
  cd "$libraries/apt"
  local file package apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD"
    -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/sources" -o "APT::Sandbox::User=$(id -un)")
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
    [ ! -e "$file" ] || sed -E '/^deb-src/d; s/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"sources/${file##*/}"
  done
  "${apt[@]}" update
  for package; do
    "${apt[@]}" source --only-source --download-only "$package"
    rm -rf "../$package"
    dpkg-source --no-copy --extract "$package"_*.dsc "../$package"
  done
)

# A folder of their own, because another compiler must not see the C library's headers beside them.
link_headers() {
  mkdir -p "$libraries/include"
  ln -sf /usr/include/{boost,CL,CLI,nlohmann,xxhash.h} "$libraries/include/"
}

# Takes packages.
notices_of() {
  local package
  for package; do
    printf '\n==== %s ====\n\n' "$package"
    cat "/usr/share/doc/$package/copyright"
  done
}

# Takes a folder, and packages of conda-forge.
install_compiler() {
  local prefix=$1
  shift
  [ ! -e "$prefix/bin" ] || return 0
  if ! command -v micromamba >/dev/null; then
    say "install micromamba first: the compiler comes from conda-forge"
    exit 2
  fi
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2
}

gather_libraries() {
  install_build_packages dpkg-dev
  mkdir -p "$dist"
  if [ ! -e "$libraries/NOTICES.txt" ]; then
    unpack_sources benchmark fmtlib >&2
    link_headers
    local notices
    notices=$(notices_of libbenchmark-dev libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev opencl-clhpp-headers)
    cat "$root/LICENSE" - /usr/share/common-licenses/Apache-2.0 <<<"$notices" >"$libraries/NOTICES.txt"
  fi
}
