// A row as entries of the result file's `benchmarks` array.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/outcome.hpp"
#include "harness/output/json.hpp"
#include "harness/rows.hpp"

namespace clgauge {

struct Entry {
  Json fields;
  double limited_rate = 0;  // if not 0, the rate to show as a share of the peak of fields["limit"]

  [[nodiscard]] bool is_aggregate() const { return fields["run_type"] == "aggregate"; }
};

// One for each repetition and each aggregate, or a single one if the row failed or was skipped.
std::vector<Entry> entries(const Row& row, const Outcome& outcome,
                           const std::vector<benchmark::BenchmarkReporter::Run>& runs,
                           const std::string& time_unit);

}  // namespace clgauge
