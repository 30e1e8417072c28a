#!/bin/bash
# Installs what is missing, builds, and runs the linters and all tests. Needs no GPU.
# With --slurm, as root, it also installs Slurm and runs the tests beside a throwaway cluster.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_test_packages() {
  install_packages locales ffmpeg
  install_offered oclgrind clang-format-22 clang-tidy-22
  if grep -qs '^ID.*ubuntu' /etc/os-release; then
    say "Ubuntu has Chromium only as a snap, so the report's tests run only if you have installed chromedriver"
  else
    install_packages chromium chromium-driver
  fi
  [ ${#cluster[@]} = 0 ] || install_packages slurmctld slurmd slurm-client munge iproute2
}

cluster=()
[ "${1-}" != --slurm ] || cluster=(tests/slurm/cluster.sh)
install_build_packages pocl-opencl-icd libgtest-dev git

# Installing and linting keep only one core busy, so each runs beside another step.
build_target all -DCLGAUGE_TESTS=ON &
install_test_packages
install_python '.[test]'
wait $!

tests/install/check.sh "$build"
"$build/unit_tests" --gtest_brief=1
nice -n 19 scripts/lint.sh >"$build/lint.log" 2>&1 &
status=0
"${cluster[@]}" "$venv/bin/pytest" -q --numprocesses=2 --dist=loadfile || status=$?
wait $! || status=$?
cat "$build/lint.log"
exit $status
