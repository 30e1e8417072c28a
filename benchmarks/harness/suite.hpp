// The rows as Google Benchmark sees them: it filters, repeats and aggregates, and we report.
#pragma once

#include <deque>
#include <vector>

#include "harness/options.hpp"

namespace clgauge {

// Lists or runs the rows that the options select. Returns false if any failed.
bool run_suite(const std::deque<Family>& families, const DeviceInfo& device, const Options& options);

}  // namespace clgauge
