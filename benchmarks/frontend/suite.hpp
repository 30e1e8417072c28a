// The engine's first client: the rows one after another, as fixtures of Google Benchmark.
#pragma once

#include <vector>

#include "frontend/options.hpp"

namespace clgauge {

// Of `peak_rows`, those that a share of peak needs are measured too. Returns false if any row failed.
bool run_suite(const std::vector<Row>& rows, std::vector<Row> peak_rows, const Options& options);

}  // namespace clgauge
