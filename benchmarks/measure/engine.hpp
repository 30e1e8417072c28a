// Measures one row at a time, step by step. Start reading here.
#pragma once

#include <memory>
#include <optional>

#include "measure/trials.hpp"

namespace clgauge {

// A row is opened, warmed up, given turns and closed, and may be left waiting between any two steps. If a
// step throws, call abandon().
class Engine {
 public:
  // An idle device takes longer to raise its clocks than a row lasts, hence a warm-up of its own.
  Engine(DeviceInfo device, const Budget& budget, double device_warm_up_seconds);

  // The first row would do it too.
  void open_device();

  // These two time nothing, so other processes may work meanwhile.
  void open(const Row& row);
  Outcome close();

  void warm_up();
  Turn take_turn();

  // Before a turn, if other processes have had the device: brings data that fits back into the cache.
  void resume();

  // The row's outcome after this error.
  Outcome abandon(const std::exception& error);

  // All the steps, for a row that has the device to itself.
  Outcome measure(const Row& row);

  [[nodiscard]] const Stopping& stopping() const { return sampler_->stopping(); }
  [[nodiscard]] double memory_share() const { return trials_->workload().memory_share(); }

 private:
  [[nodiscard]] bool may_fit_in_cache() const;
  void add_rates_and_remarks(Measurement& measurement) const;
  void scale_to_whole(Measurement& measurement) const;
  void release_row(bool has_failed);

  DeviceInfo info_;
  Budget budget_;
  double device_warm_up_seconds_;
  std::optional<Device> device_;
  std::optional<DeviceClock> device_clock_;

  const Row* row_ = nullptr;
  std::unique_ptr<WorkloadTrials> trials_;
  std::unique_ptr<Sampler> sampler_;
};

}  // namespace clgauge
