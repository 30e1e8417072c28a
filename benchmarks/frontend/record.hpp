// The environment record: whatever could explain why two runs differ.
#pragma once

#include <vector>

#include "frontend/options.hpp"
#include "support/json.hpp"

namespace clgauge {

// The result file's `context`.
Json record(const std::vector<Row>& rows, const Options& options);

}  // namespace clgauge
