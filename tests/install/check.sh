#!/bin/bash
# Installs clgauge as its users do, and uses it outside the checkout.
#
#   check.sh BUILD_DIR   a wheel and `cmake --install`, from what that folder has compiled already
#   check.sh WHEEL       a wheel that exists, such as the download; needs no compiler
#   check.sh --git       the last commit, from its git URL; compiles everything
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source=${1:?give a build folder, a wheel or --git}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
venv=$scratch/venv
build=

fail() {
  echo "install check: $*" >&2
  exit 1
}

# The wheel's build configures the folder anew, so its owner's settings are put back afterwards.
build_wheel() (
  cp "$build/CMakeCache.txt" "$scratch/"
  trap 'rm -f "$build/.skbuild-info.json"; cp "$scratch/CMakeCache.txt" "$build/"; cmake "$build" >/dev/null' EXIT
  SKBUILD_BUILD_DIR=$build "$venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$scratch" "$root"
)

check_bench_alone() {
  cmake --install "$build" --prefix "$scratch/prefix" >/dev/null
  [ "$(cd "$scratch/prefix" && find . ! -type d | sort | xargs)" = "./bin/bench ./lib/clgauge/libclgauge_layer.so" ] ||
    fail "cmake --install gives other files than bench and the layer"
  "$scratch/prefix/bin/bench" --benchmark_filter=count/tuned --sizes=1000 --benchmark_dry_run >/dev/null
  CLGAUGE_BENCH=$scratch/prefix/bin/bench PYTHONPATH=$root/scripts "$venv/bin/python" -c \
    'from clgauge.record.layer import find_layer; find_layer()' || fail "clgauge cannot find the installed layer"
}

check_version_and_help() {
  local version program
  version=$("$venv/bin/python" -c 'import importlib.metadata as m; print(m.version("clgauge"))')
  for program in bench clgauge; do
    [ "$("$venv/bin/$program" --version)" = "$program $version" ] || fail "$program --version is not $version"
    [[ $("$venv/bin/$program" --help) == *Examples:* ]] || fail "$program --help has no examples"
  done
}

# Not on the PATH, so that it must find its bench by itself.
clgauge() { "$venv/bin/clgauge" "$@"; }

# bench is the program to watch, since it is at hand.
check_layer() {
  local folder
  folder=$(clgauge run --rounds 1 --command "$venv/bin/bench --list_devices" 2>/dev/null)
  grep -q app/bench/call:clGetDeviceInfo/wall "$folder"/*.json || fail "the layer saw nothing"
}

check_commands() {
  clgauge run --rounds 2 --out run -- --benchmark_filter=count/tuned/wall --sizes=1000,2000 --trials=5 >/dev/null
  local files=(run/*.json)
  [[ $(clgauge compare "${files[@]:0:2}" --format json) == *count/tuned/wall/n:1000* ]] || fail "compare gave no verdict"
  check_layer
  clgauge plot run -o figures >/dev/null
  compgen -G 'figures/*.png' >/dev/null || fail "plot drew nothing"
  clgauge report run -o report.html >/dev/null
  grep -q n:2000 report.html || fail "the report lacks its rows"
}

python3 -m venv "$venv"
if [ "$source" = --git ]; then
  "$venv/bin/pip" install --quiet "git+file://$root"
elif [ -f "$source" ]; then
  "$venv/bin/pip" install --quiet --no-compile "$source"
else
  build=$(cd "$source" && pwd)
  build_wheel
  "$venv/bin/pip" install --quiet --no-compile "$scratch"/clgauge-*.whl
fi

cd "$scratch"
unset CLGAUGE_BENCH PYTHONPATH
[ -z "$build" ] || check_bench_alone
check_version_and_help
check_commands
echo "install check: passed"
