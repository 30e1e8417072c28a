#!/bin/bash
# Runs dist/bench.exe under Wine, on this machine's OpenCL driver: first what is ported, then the suite.
# Flags go to the suite's run. Needs the packages wine and wine64.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all LC_ALL=C.UTF-8
trap 'wineserver --kill --wait || true; rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "wine check: $*" >&2
  exit 1
}

bench() { wine "$root/dist/bench.exe" "$@"; }

# Takes a key under HKEY_LOCAL_MACHINE, and a value's name, type and data.
register() { wine reg add "HKLM\\$1" /v "$2" /t "$3" /d "$4" /f >/dev/null; }

check_missing_loader() {
  [[ $(WINEDLLOVERRIDES=opencl= bench --list_devices 2>&1) == *"install the graphics driver"* ]] ||
    fail "a missing loader gets no advice"
}

check_registry() {
  local vendors='SOFTWARE\Khronos\OpenCL\Vendors' system='SYSTEM\CurrentControlSet'
  local display='{4d36e968-e325-11ce-bfc1-08002be10318}' listing
  register "$vendors" 'C:\listed.dll' REG_DWORD 0
  register "$vendors" 'C:\disabled.dll' REG_DWORD 1
  register "$system\\Enum\\PCI\\VEN_0000\\0" ClassGUID REG_SZ "$display"
  register "$system\\Enum\\PCI\\VEN_0000\\0" Driver REG_SZ "$display\\0009"
  register "$system\\Control\\Class\\$display" Class REG_SZ Display
  register "$system\\Control\\Class\\$display\\0009" OpenCLDriverName REG_MULTI_SZ 'C:\adapter.dll'
  listing=$(bench --list_devices)
  [[ $listing == *'adapter.dll failed to load'*'listed.dll failed to load'* && $listing != *disabled* ]] ||
    fail "the registry's drivers are not listed rightly: $listing"
}

check_paths_and_record() {
  local folder='größe 中文 😀'
  mkdir "$folder"
  cp "$root"/examples/saxpy.{cl,json} "$folder/"
  bench "--kernel=$folder\\saxpy.json" "--benchmark_out=$folder/é.json" \
    --benchmark_min_time=0.5 >/dev/null
  python3 - "$folder/é.json" <<'END' || fail "the record is wrong"
import json, sys
text = open(sys.argv[1], encoding="utf-8", newline="").read()
context, row = json.loads(text)["context"], json.loads(text)["benchmarks"][0]
assert "\r" not in text and "größe 中文 😀" in str(context["clgauge.arguments"])
assert context["opencl.driver_hash"] and context["os.boot_id"] and context["host.processor"]
assert row["real_time"] > 0 and row["cpu_time"] > 0
END
}

wineboot --init 2>/dev/null
check_missing_loader
check_paths_and_record
bench "$@"
check_registry
echo "wine check: passed"
