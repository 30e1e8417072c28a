// What every benchmark derives from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/family.hpp"
#include "measure/measurement.hpp"
#include "measure/rows.hpp"
#include "opencl/launch.hpp"
#include "support/errors.hpp"

namespace clgauge {

// What one submission does.
struct Work {
  std::uint64_t bytes = 0;        // read plus written
  std::uint64_t working_set = 0;  // the memory that those bytes come from and go to
  std::uint64_t items = 0;
  const char* item_unit = "";
  bool is_slow = false;  // far slower than its bytes and items suggest, so it needs no batch
};

// What the engine tells a workload of the trial under way.
struct TrialState {
  unsigned submitted = 0;          // calls of submit(), counting one under way
  std::uint64_t since_poison = 0;  // the same in finished trials since poison()
  bool is_checked = false;         // check() may follow
  bool wants_events = false;
  std::vector<cl::Event> events;
};

// A workload says how to prepare, submit, poison and check. The engine owns the clocks, the number of trials
// and all errors. Each row gets a new object, so only its buffers are alive.
class Workload {
 public:
  virtual ~Workload() = default;

  // Throws Unsupported if the device lacks something; declares the work; allocates.
  virtual void prepare() = 0;

  // A trial is submit() and then wait(), unless the variant's Ending says otherwise. On the device clock,
  // several submit() may share one wait().
  virtual void submit() = 0;
  virtual void wait() { finish(queue()); }

  // Spoils the output, so that only a trial that really runs can pass the next check().
  virtual void poison() = 0;

  // Throws Failure unless all of the output is right.
  virtual void check() = 0;

  // Around every trial, outside the timed region.
  virtual void before_trial() {}
  virtual void after_trial() {}

  // For the engine. `device` is null for a host row.
  void attach(const Row& row, Device* device, TrialState& trial, double allowed_portion);
  [[nodiscard]] double portion_taken() const { return portion_taken_; }
  [[nodiscard]] bool can_take_portion() const { return can_take_portion_; }
  [[nodiscard]] const Work& work() const { return work_; }
  [[nodiscard]] bool exceeds_cache() const;
  [[nodiscard]] double memory_share() const { return memory_share_; }
  [[nodiscard]] const Measurement& findings() const { return findings_; }
  [[nodiscard]] const std::optional<double>& own_time_ns() const { return own_time_ns_; }

 protected:
  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const DeviceInfo& info() const { return row_->family->device(); }
  [[nodiscard]] const cl::CommandQueue& queue() const { return device_->queue(row_->clock); }
  [[nodiscard]] Clock clock() const { return row_->clock; }
  [[nodiscard]] std::uint64_t axis(const std::string& name) const { return row_->axes.at(name); }
  [[nodiscard]] std::uint64_t n() const { return smaller_n_ ? *smaller_n_ : axis("n"); }
  [[nodiscard]] const TrialState& trial() const { return *trial_; }

  // How much to do of `whole`, to which a trial's time must be proportional: all of it, or on a slow device a
  // multiple of `step`. A row that can be long calls one of these, once, in prepare().
  std::uint64_t portion(std::uint64_t whole, std::uint64_t step = 1);
  void allow_smaller_n(std::uint64_t step = 1 << 16) { smaller_n_ = portion(axis("n"), step); }

  // Call these before allocating: they skip the row if it does not fit. declare() claims the working set.
  void declare(const Work& work);
  void claim_device_memory(std::uint64_t bytes);
  void claim_host_memory(std::uint64_t bytes);

  // From a file of kernels/, in this device's shape.
  [[nodiscard]] cl::Kernel shaped_kernel(const std::string& file, const std::string& name, unsigned width,
                                         const std::string& options = "") const;

  // The build option that lets STORE bypass a cache which the declared work would overflow anyway.
  [[nodiscard]] std::string store_option() const;

  // Pass this to each command of a submission, so that the device clock sees it.
  cl::Event* event() { return trial_->wants_events ? &trial_->events.emplace_back() : nullptr; }
  void enqueue(const Launch& launch) { launch.enqueue(queue(), event()); }

  // A wait that returns early would pass for a fast one, so in a checked trial these make sure of it.
  void finish(const cl::CommandQueue& queue) const;
  void wait_for(const cl::Event& event) const;

  template <typename T, typename Function>
  Array<T> array_of(std::uint64_t size, const Function& value_at) const {
    Array<T> array(*device_, size);
    array.generate(value_at);
    return array;
  }

  // What a check found, for the result file: the answer, or a remark on it.
  void report(const std::string& name, double answer) { findings_.figures[name] = answer; }
  void remark(const std::string& name, const Measurement::Remark& value) { findings_.remarks[name] = value; }
  void withdraw_remark(const std::string& name) { findings_.remarks.erase(name); }

  // For the rare trial that neither of the engine's clocks can time.
  void set_own_time(double nanoseconds) { own_time_ns_ = nanoseconds; }

 private:
  [[nodiscard]] std::uint64_t overflowing_bytes() const;

  const Row* row_ = nullptr;
  Device* device_ = nullptr;
  TrialState* trial_ = nullptr;
  Work work_;
  double memory_share_ = 0;
  double allowed_portion_ = 1, portion_taken_ = 1;
  bool can_take_portion_ = false;
  std::optional<std::uint64_t> smaller_n_;
  Measurement findings_;
  std::optional<double> own_time_ns_;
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
