#!/bin/bash
# Installs what is missing, builds, and runs bench with these flags.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_build_packages
install_python .
build_target bench
exec "$build/bench" "$@"
