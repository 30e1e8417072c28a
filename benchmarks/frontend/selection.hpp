// Which rows the flags ask for.
#pragma once

#include <deque>
#include <vector>

#include "frontend/options.hpp"

namespace clgauge {

// In the order in which they run. Throws UsageError if there are none.
std::vector<Row> selected_rows(const std::deque<Family>& families, const Options& options);

}  // namespace clgauge
