// Runs a row's workload on the device, and turns whatever it throws into the row's outcome.
#pragma once

#include <functional>
#include <optional>

#include "harness/workload.hpp"

namespace clgauge {

class Runner {
 public:
  Runner(DeviceInfo device, const Budget& budget) : info_(std::move(device)), budget_(budget) {}

  // Adds a repetition to `outcome`, unless an earlier one failed or was skipped.
  void repeat(const Row& row, Outcome& outcome, benchmark::State& state);

  // One repetition that Google Benchmark does not see.
  Outcome probe(const Row& row);

 private:
  void attempt(const Row& row, Outcome& outcome, const std::function<void(Workload&)>& run);
  void attach(Workload& workload, const Row& row);

  DeviceInfo info_;
  Budget budget_;
  std::optional<Device> device_;
};

}  // namespace clgauge
