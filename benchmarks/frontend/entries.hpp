// A row as entries of the result file's `benchmarks` array.
#pragma once

#include <benchmark/benchmark.h>

#include <string>

#include "measure/measurement.hpp"
#include "measure/rows.hpp"
#include "support/json.hpp"

namespace clgauge {

struct Entry {
  Json fields;
  double limited_rate = 0;  // if not 0, the rate to show as a share of the peak of fields["limit"]

  [[nodiscard]] bool is_aggregate() const { return fields["run_type"] == "aggregate"; }
};

// Google Benchmark's numbering.
struct Place {
  std::int64_t family_index = 0, repetitions = 1, repetition_index = 0;
};

// Of one repetition, whether measured, skipped or failed.
Entry entry_of(const Row& row, const Outcome& outcome, const Place& place, const std::string& time_unit);

// Of Google Benchmark's mean, median, ... of the figures. It takes the remarks of the `first` repetition.
Entry aggregate_entry(const Row& row, const Outcome& first,
                      const benchmark::BenchmarkReporter::Run& aggregate, const std::string& time_unit);

}  // namespace clgauge
