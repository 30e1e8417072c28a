// The user's own kernels: --kernel=FILE.
#pragma once

#include <deque>

#include "harness/family.hpp"
#include "harness/options.hpp"

namespace clgauge::kernel {

// A family `kernel/<name>` for each --kernel, and the work of --save_binary. Throws UsageError.
std::deque<Family> families(const Options& options, const DeviceInfo& device);

}  // namespace clgauge::kernel
