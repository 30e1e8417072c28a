// The fixture that every benchmark derives from.
#pragma once

#include <benchmark/benchmark.h>

#include <optional>
#include <string>
#include <vector>

#include "harness/errors.hpp"
#include "harness/family.hpp"
#include "harness/launch.hpp"
#include "harness/outcome.hpp"
#include "harness/rows.hpp"
#include "harness/sampling.hpp"

namespace clgauge {

// What one submission does.
struct Work {
  std::uint64_t bytes = 0;        // read plus written
  std::uint64_t working_set = 0;  // the memory that those bytes come from and go to
  std::uint64_t items = 0;
  const char* item_unit = "";
  bool is_slow = false;  // far slower than its bytes and items suggest, so it needs no batch
};

// A workload says how to prepare, what one trial does, and how to check the answer. The harness owns the
// clocks, the number of trials and all errors. Each row gets a new object, so only its buffers are alive.
class Workload : public benchmark::Fixture, public Trials {
 public:
  // `device` is null for a host row.
  void attach(const Row& row, Device* device, const Budget& budget);

  // All of one repetition. Run() calls it for Google Benchmark.
  void measure();
  [[nodiscard]] const Measurement& measurement() const { return measurement_; }

 protected:
  // Throws Unsupported if the device lacks something; declares the work; allocates.
  virtual void prepare() = 0;

  // One trial is submit() and then wait(). On the device clock, several submit() may share one wait().
  virtual void submit() = 0;
  virtual void wait();

  // Spoils the output, so that only a trial that really runs can pass the next check().
  virtual void poison() = 0;

  // Throws Failure unless all of the output is right.
  void check() override = 0;

  // Around every trial, outside the timed region.
  virtual void before_trial() {}
  virtual void after_trial() {}

  // For the rare trial that neither of our clocks can time.
  virtual std::optional<double> own_time_ns() { return std::nullopt; }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const DeviceInfo& info() const { return row_->family->device(); }
  [[nodiscard]] const cl::CommandQueue& queue() const { return device_->queue(row_->clock); }
  [[nodiscard]] Clock clock() const { return row_->clock; }
  [[nodiscard]] std::uint64_t axis(const std::string& name) const { return row_->axes.at(name); }
  [[nodiscard]] std::uint64_t n() const { return axis("n"); }

  // Call before allocating: it skips the row if the working set does not fit.
  void declare(const Work& work);

  // From a file of kernels/, in this device's shape.
  [[nodiscard]] cl::Kernel shaped_kernel(const std::string& file, const std::string& name, unsigned width,
                                         const std::string& options = "") const;

  // The build option that lets STORE bypass a cache which the declared work would overflow anyway.
  [[nodiscard]] std::string store_option() const { return exceeds_cache() ? "-DUNCACHED" : ""; }

  // Pass this to each command of a submission, so that the device clock sees it.
  cl::Event* event();
  void enqueue(const Launch& launch) { launch.enqueue(queue(), event()); }

  // How often submit() has been called: in this trial, counting a call under way, and since poison().
  [[nodiscard]] unsigned submissions_in_trial() const { return submitted_; }
  [[nodiscard]] std::uint64_t submissions_since_poison() const { return since_poison_; }

  // Whether check() may follow this trial.
  [[nodiscard]] bool is_checked_trial() const { return is_checked_; }

  template <typename T, typename Function>
  Array<T> array_of(std::uint64_t size, const Function& value_at) const {
    Array<T> array(*device_, size);
    array.generate(value_at);
    return array;
  }

  // The answer, shown beside the time.
  void report(const std::string& counter, double value) { measurement_.counters[counter] = value; }
  void remark(const std::string& field, const Remarks::mapped_type& value) {
    measurement_.remarks[field] = value;
  }
  void withdraw_remark(const std::string& field) { measurement_.remarks.erase(field); }

  // The one trial has already happened and cannot be repeated.
  void measure_once() { budget_.trials = 1; }

 private:
  void BenchmarkCase(benchmark::State& state) final;
  void start_check() final;
  double run_trial(unsigned batch) final;

  [[nodiscard]] unsigned batch_size() const;
  [[nodiscard]] double device_span_ns() const;
  [[nodiscard]] bool exceeds_cache() const;
  void prepare_eviction();
  void remark_on_cache();

  const Row* row_ = nullptr;
  Device* device_ = nullptr;
  Budget budget_;
  Work work_;
  Measurement measurement_;
  std::vector<cl::Event> events_;
  unsigned batch_ = 1, submitted_ = 0;
  std::uint64_t since_poison_ = 0;
  bool is_checked_ = false;
  Array<cl_uint> eviction_data_;
  Launch eviction_;
};

// The common case: one kernel that writes one array.
template <typename T>
class KernelWorkload : public Workload {
 protected:
  void submit() override { enqueue(launch_); }
  void poison() override { output_.poison(); }

  Launch launch_;
  Array<T> output_;
};

// A kernel that reduces its input to one sum for each tile.
template <typename T>
class SummingWorkload : public KernelWorkload<T> {
 protected:
  // The kernel takes the sums, then `args`, then TILE_PARAMETERS. Tile t must come to `expected[t]`.
  template <typename... Args>
  void set_up_sums(const Tiles& tiles, std::vector<T> expected, const cl::Kernel& kernel,
                   const Args&... args) {
    expected_ = std::move(expected);
    this->output_ = Array<T>(this->device(), tiles.count());
    this->launch_ = tiles.launch(kernel, this->output_, args...);
  }

  void check() override {
    this->output_.expect([&](std::uint64_t tile) { return expected_[tile]; }, tolerance_);
  }

  double tolerance_ = 0;

 private:
  std::vector<T> expected_;
};

}  // namespace clgauge
