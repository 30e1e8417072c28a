// What measuring a row came to.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "measure/canaries.hpp"

namespace clgauge {

// What a figure is of, by its name in the result file. Times are for one submission.
namespace metric {
constexpr const char* trials = "trials";
constexpr const char* median = "median_ns";
constexpr const char* mean = "mean_ns";  // of all trials, stalls included
constexpr const char* best = "min_ns";
constexpr const char* tail = "p99_ns";
constexpr const char* processor = "cpu_ns";               // of all the process's threads
constexpr const char* host_memory = "host_memory_bytes";  // gained since the first checked trial
constexpr const char* instructions = "instructions";      // of a call that does not block
constexpr const char* portion = "portion";  // of the work that was done, if not all. Times are for all of it
constexpr const char* byte_rate = "bytes_per_second";
constexpr const char* item_rate = "items_per_second";
}  // namespace metric

// A few milliseconds of one row's trials, and what the host was doing meanwhile.
struct Turn {
  double median_ns = 0;
  Canaries canaries{};
};

struct Measurement {
  using Remark = std::variant<bool, std::uint64_t, std::string>;

  std::map<std::string, double> figures;  // the metrics, and the answer where a workload reports it
  std::map<std::string, Remark> remarks;  // fields that no average is taken of
  std::vector<Turn> turns;
};

struct Outcome {
  enum class Status { measured, skipped, failed };

  Status status = Status::measured;
  std::string message;
  Measurement measurement;

  [[nodiscard]] bool is_measured() const { return status == Status::measured; }
};

}  // namespace clgauge
