// One trial of a workload: its clock, its batch, and the eviction before it.
#pragma once

#include <optional>
#include <string>

#include "measure/device_clock.hpp"
#include "measure/layer_switch.hpp"
#include "measure/sampler.hpp"
#include "measure/workload.hpp"

namespace clgauge {

class WorkloadTrials : public Trials {
 public:
  // Prepares as much of the row's work as suits the device, and runs a first trial, in which drivers allocate
  // and compile.
  void open(const Row& row, Device* device);

  // Whether the row is timed by event timestamps. If so, call use() before run().
  [[nodiscard]] bool needs_device_clock() const;

  // Falls back on the wall clock unless it bears out the device's, in general and for this row's commands.
  void use(const DeviceClock& clock);
  [[nodiscard]] const std::optional<std::string>& timer_fault() const { return timer_fault_; }

  double run(unsigned batch) override;
  void poison() override;
  void check() override { workload_->check(); }
  [[nodiscard]] double checked_processor_ns() const override { return checked_processor_ns_; }

  // Of submit(), where the platform can count them.
  std::optional<std::uint64_t> count_instructions();

  [[nodiscard]] const Workload& workload() const { return *workload_; }
  [[nodiscard]] unsigned batch_size() const { return batch_size_; }

 private:
  void prepare(double portion);
  void grow_to_fit();
  [[nodiscard]] unsigned nominal_batch_size() const;

  // The least of a few trials' times, or the first that is short enough.
  double quickest_trial_ns(double short_enough_ns);

  // Gives the wall time of all the submissions.
  double run_on_wall_clock(unsigned batch, LayerSwitch layer = {});
  void begin_trial();
  void end_trial();
  void prepare_eviction();
  std::optional<std::string> fault_in_own_spans(const DeviceClock& clock);

  const Row* row_ = nullptr;
  Device* device_ = nullptr;
  LayerSwitch layer_;
  TrialState state_;
  std::unique_ptr<Workload> workload_;
  unsigned batch_size_ = 1;
  double last_wall_ns_ = 0, checked_processor_ns_ = 0;
  bool is_poisoned_ = false;

  const DeviceClock* clock_ = nullptr;  // while its timestamps time the row
  std::optional<std::string> timer_fault_;

  Array<cl_uint> eviction_data_;
  Launch eviction_;
};

// From now on, Ctrl-C makes the next trial throw Interrupted; a second one ends the process, should a driver
// hang.
void stop_trials_on_interrupt();

}  // namespace clgauge
