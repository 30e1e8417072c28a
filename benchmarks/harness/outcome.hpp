// What measuring a row came to.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace clgauge {

// Fields for the row in the result file that are no counters.
using Remarks = std::map<std::string, std::variant<bool, std::uint64_t, std::string>>;

struct Measurement {
  benchmark::UserCounters counters;
  Remarks remarks;
};

struct Outcome {
  enum class Status { measured, skipped, failed };

  Status status = Status::measured;
  std::string message;
  std::vector<Measurement> repetitions;
};

}  // namespace clgauge
