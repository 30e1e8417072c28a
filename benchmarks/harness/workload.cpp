#include "harness/workload.hpp"

#include <algorithm>
#include <bit>

#include "harness/stopwatch.hpp"

namespace clgauge {
namespace {

// A cache still serves a part of data that is a little larger than itself.
constexpr std::uint64_t cache_margin = 2;

// No command is quicker than this.
constexpr std::uint64_t fine_timer_ns = 10;

cl_ulong stamp(const cl::Event& event, cl_profiling_info which) {
  cl_ulong nanoseconds = 0;
  event.getProfilingInfo(which, &nanoseconds);
  return nanoseconds;
}

}  // namespace

void Workload::attach(const Row& row, Device* device, const Budget& budget) {
  row_ = &row;
  device_ = device;
  budget_ = budget;
}

void Workload::wait() {
  if (device_ != nullptr) queue().finish();
}

void Workload::declare(const Work& work) {
  work_ = work;
  row_->is_host() ? require_host_memory(work.working_set) : require_memory(info(), work.working_set);
}

cl::Kernel Workload::shaped_kernel(const std::string& file, const std::string& name, unsigned width,
                                   const std::string& options) const {
  return device_->kernel(file, name, device_->shape_options(width) + " " + options);
}

cl::Event* Workload::event() {
  // Events within a batch would only slow it.
  const bool is_timed = row_->clock == Clock::device && (submitted_ == 1 || submitted_ == batch_);
  return is_timed ? &events_.emplace_back() : nullptr;
}

void Workload::BenchmarkCase(benchmark::State& state) {
  measure();
  state.counters = measurement_.counters;
}

void Workload::measure() {
  if (device_ != nullptr) device_->begin_row();
  prepare();
  if (row_->cold) prepare_eviction();
  if (device_ != nullptr) device_->release_earlier_programs();
  const unsigned batch = batch_size();
  const Summary summary = sample(*this, budget_, batch);
  if (summary.median_ns <= 0) {
    if (info().timer_resolution_ns > fine_timer_ns) throw Unsupported("too short for the device's timer");
    throw Failure("events start and end at the same time, on a timer of {} ns", info().timer_resolution_ns);
  }

  report("trials", static_cast<double>(summary.trials));
  report("cpu_ns", summary.cpu_ns);
  report("min_ns", summary.min_ns);
  report("median_ns", summary.median_ns);
  if (summary.p99_ns) report("p99_ns", *summary.p99_ns);
  const double per_second = 1e9 / summary.median_ns;
  if (work_.bytes != 0) report("bytes_per_second", static_cast<double>(work_.bytes) * per_second);
  if (work_.items != 0) {
    report("items_per_second", static_cast<double>(work_.items) * per_second);
    remark("item_unit", std::string(work_.item_unit));
  }
  if (batch > 1) remark("batch", std::uint64_t{batch});
  if (!summary.steady) remark("unstable", true);
  remark_on_cache();
}

void Workload::start_check() {
  since_poison_ = 0;
  poison();
}

double Workload::run_trial(unsigned batch) {
  batch_ = batch;
  submitted_ = 0;
  is_checked_ = since_poison_ == 0;
  events_.clear();
  before_trial();
  if (row_->cold) {
    eviction_.enqueue(queue());
    queue().finish();
  }

  const Stopwatch wall;
  while (submitted_ < batch) {
    ++submitted_;
    submit();
  }
  wait();
  double nanoseconds = wall.nanoseconds();

  since_poison_ += batch;
  after_trial();
  if (const auto own = own_time_ns()) {
    nanoseconds = *own;
  } else if (row_->clock == Clock::device) {
    const double span = device_span_ns();
    // With ample room for two clocks that run and tick differently.
    if (span > 2 * nanoseconds + 1e6 + static_cast<double>(info().timer_resolution_ns)) {
      throw Failure("events span {:.0f} ns of a trial that took {:.0f} ns", span, nanoseconds);
    }
    nanoseconds = span;
  }
  return nanoseconds / batch;
}

// From the declared work and not from a trial, so that every process and every driver runs the same batch.
unsigned Workload::batch_size() const {
  if (row_->clock == Clock::wall || row_->cold || work_.is_slow || work_.bytes + work_.items == 0) return 1;
  const double bytes_per_ns = info().by_shape(2000.0, 50.0);
  const double items_per_ns = info().by_shape(4000.0, 50.0);
  const double nominal_ns = std::max(static_cast<double>(work_.bytes) / bytes_per_ns,
                                     static_cast<double>(work_.items) / items_per_ns);
  const double span_ns = 1e6;
  return std::bit_floor(static_cast<unsigned>(std::clamp(span_ns / nominal_ns, 1.0, 32.0)));
}

double Workload::device_span_ns() const {
  if (events_.empty()) throw std::logic_error("a device row must pass event() to its commands");
  const auto ordered = [](cl_ulong from, cl_ulong to) {
    if (to < from) throw Failure("an event ends before it starts: start {} ns, end {} ns", from, to);
    return static_cast<double>(to - from);
  };
  for (const auto& event : events_) {
    ordered(stamp(event, CL_PROFILING_COMMAND_START), stamp(event, CL_PROFILING_COMMAND_END));
  }
  return ordered(stamp(events_.front(), row_->variant->from_stamp),
                 stamp(events_.back(), row_->variant->to_stamp));
}

void Workload::prepare_eviction() {
  // Distinct values, since a GPU may compress constant data.
  eviction_data_ =
      array_of<cl_uint>(cache_margin * info().cache_bytes / sizeof(cl_uint), [](auto i) { return i; });
  const unsigned width = device_->natural_width();
  const cl::Kernel kernel = shaped_kernel("evict.cl", "evict", width);
  eviction_ = Tiles(*device_, kernel, eviction_data_.size(), width, 4).launch(kernel, eviction_data_);
}

bool Workload::exceeds_cache() const {
  return work_.working_set > cache_margin * (row_->is_host() ? host_cache_bytes() : info().cache_bytes);
}

void Workload::remark_on_cache() {
  if (work_.working_set != 0)
    remark("cache", std::string(row_->cold ? "cold" : exceeds_cache() ? "exceeded" : "warm"));
}

}  // namespace clgauge
