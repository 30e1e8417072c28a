// The folder for compiled kernels, in which a driver that cannot write fails through no fault of its own.
#pragma once

#include "frontend/options.hpp"

namespace clgauge {

// Throws UsageError. Under a recorder it does nothing, since that also sees the processes that crash.
void refuse_if_full(const Options& options);

}  // namespace clgauge
