#include "measure/trials.hpp"

#include <algorithm>
#include <bit>
#include <csignal>
#include <utility>

#include "measure/pacing.hpp"
#include "support/stopwatch.hpp"

namespace clgauge {
namespace {

// A second or two of single steps. A call that takes more counts as this many.
constexpr std::uint64_t max_instructions = 300'000;

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void WorkloadTrials::open(const Row& row, Device* device) {
  row_ = &row;
  device_ = device;
  if (device != nullptr) layer_ = LayerSwitch(device->info().handle);
  prepare(Pacing::first_portion);
  if (workload_->can_take_portion()) grow_to_fit();

  batch_size_ = nominal_batch_size();
  if (batch_size_ == 1) return;
  constexpr double longest_batch_ns = Pacing::longest_trial_ns / 4;
  const double trial_ns = quickest_trial_ns(longest_batch_ns / batch_size_);
  while (batch_size_ > 1 && batch_size_ * trial_ns > longest_batch_ns) batch_size_ /= 2;
}

void WorkloadTrials::prepare(double portion) {
  workload_.reset();  // first, to make room
  state_ = {};
  workload_ = row_->variant->make();
  workload_->attach(*row_, device_, state_, portion);

  if (device_ != nullptr) device_->begin_row();
  workload_->prepare();
  if (row_->cold) prepare_eviction();
  if (device_ != nullptr) device_->release_earlier_programs();
  run_on_wall_clock(1);
}

void WorkloadTrials::grow_to_fit() {
  Pacing pacing;
  for (bool is_growing = true; is_growing;) {
    const double portion = workload_->portion_taken();
    const double next = pacing.next_portion(portion, quickest_trial_ns(Pacing::harmless_ns(portion)));
    if (next == portion) return;
    prepare(next);
    is_growing = workload_->portion_taken() > portion;
  }
}

double WorkloadTrials::quickest_trial_ns(double short_enough_ns) {
  double quickest_ns = last_wall_ns_;
  for (int more = 0; more < 2 && quickest_ns > short_enough_ns; ++more)
    quickest_ns = std::min(quickest_ns, run_on_wall_clock(1));
  return quickest_ns;
}

bool WorkloadTrials::needs_device_clock() const {
  return row_->clock == Clock::device && !workload_->own_time_ns();
}

void WorkloadTrials::use(const DeviceClock& clock) {
  // Such a row is about the timestamps themselves, so no other clock can stand in.
  const bool is_of_stamps = row_->variant->stamps.has_value();
  if (is_of_stamps && clock.fault()) {
    if (device_->info().timer_resolution_ns == 0) throw Unsupported("the device has no timer");
    throw Failure("{}", *clock.fault());
  }
  timer_fault_ = is_of_stamps || clock.fault() ? clock.fault() : fault_in_own_spans(clock);
  if (!timer_fault_) clock_ = &clock;
}

// A busy host can only add to the wall time, so one trial that agrees settles it.
std::optional<std::string> WorkloadTrials::fault_in_own_spans(const DeviceClock& clock) {
  const Stopwatch total;
  // In a long batch, so that even a short kernel's span is far more than the wait for it.
  const unsigned batch = batch_size() == 1 ? 1 : 4 * batch_size();
  double wall_ns = batch == 1 ? last_wall_ns_ : run_on_wall_clock(batch);
  for (int tries = 1; !clock.accounts_for(state_.events, wall_ns); ++tries) {
    if (tries >= 50 || (tries >= 4 && total.seconds() > 1)) {
      return BothClocks{span_ns(state_.events), wall_ns}.disagreement();
    }
    wall_ns = run_on_wall_clock(batch);
  }
  return std::nullopt;
}

double WorkloadTrials::run(unsigned batch) {
  const double wall_ns = run_on_wall_clock(batch, batch == batch_size_ ? layer_ : LayerSwitch());
  if (clock_ == nullptr) return workload_->own_time_ns().value_or(wall_ns) / batch;
  const BothClocks trial = {span_ns(state_.events, row_->variant->stamps.value_or(Stamps())), wall_ns};
  if (clock_->is_far_too_long(trial)) throw Failure("{}", trial.disagreement());
  return trial.device_ns / batch;
}

double WorkloadTrials::run_on_wall_clock(unsigned batch, LayerSwitch layer) {
  const Ending ending = row_->is_host() ? Ending::on_return : row_->variant->ending;
  begin_trial();
  const double processor_start_ns = state_.is_checked ? os::processor_ns() : 0;  // too dear for every trial
  layer.set(true);
  const Stopwatch wall;
  while (state_.submitted < batch) {
    ++state_.submitted;
    // Events within a batch would only slow it.
    state_.wants_events =
        row_->clock == Clock::device && (state_.submitted == 1 || state_.submitted == batch);
    workload_->submit();
  }
  if (ending == Ending::after_wait) workload_->wait();
  last_wall_ns_ = wall.nanoseconds();
  layer.set(false);
  if (state_.is_checked) checked_processor_ns_ = os::processor_ns() - processor_start_ns;
  end_trial();
  return last_wall_ns_;
}

std::optional<std::uint64_t> WorkloadTrials::count_instructions() {
  begin_trial();
  state_.submitted = 1;
  const auto count = os::count_instructions([&] { workload_->submit(); }, max_instructions);
  end_trial();
  return count;
}

void WorkloadTrials::begin_trial() {
  if (interrupted != 0) throw Interrupted();
  state_.submitted = 0;
  state_.is_checked = std::exchange(is_poisoned_, false);
  state_.events.clear();
  workload_->before_trial();
  if (row_->cold) {
    eviction_.enqueue(device_->queue(row_->clock));
    device_->queue(row_->clock).finish();
  }
}

void WorkloadTrials::end_trial() {
  if (row_->variant->ending == Ending::before_wait) workload_->wait();
  state_.since_poison += state_.submitted;
  workload_->after_trial();
}

void WorkloadTrials::poison() {
  workload_->poison();
  state_.since_poison = 0;
  is_poisoned_ = true;
}

// From the declared work and not from a trial, so that every process and every driver runs the same batch.
unsigned WorkloadTrials::nominal_batch_size() const {
  const Work& work = workload_->work();
  if (row_->clock == Clock::wall || row_->cold || work.is_slow || work.bytes + work.items == 0) return 1;
  // Rusticl waits for each command of a profiling queue, so a batch would time the gaps as well.
  if (device_->info().platform_name == "rusticl") return 1;
  const double bytes_per_ns = device_->info().by_shape(2000.0, 50.0);
  const double items_per_ns = device_->info().by_shape(4000.0, 50.0);
  const double nominal_ns = std::max(static_cast<double>(work.bytes) / bytes_per_ns,
                                     static_cast<double>(work.items) / items_per_ns);
  const double wanted_span_ns = 1e6;
  return std::bit_floor(static_cast<unsigned>(std::clamp(wanted_span_ns / nominal_ns, 1.0, 32.0)));
}

void WorkloadTrials::prepare_eviction() {
  eviction_data_ = Array<cl_uint>(*device_, overflowing(device_->info().cache_bytes) / sizeof(cl_uint));
  eviction_data_.generate([](auto i) { return i == 0 ? 0 : random_word(i); });  // or a GPU might compress it
  const unsigned width = device_->natural_width();
  const cl::Kernel kernel = device_->kernel("evict.cl", "evict", device_->shape_options(width));
  eviction_ = Tiles(*device_, kernel, eviction_data_.size(), width, 4).launch(kernel, eviction_data_);
}

void stop_trials_on_interrupt() {
  std::signal(SIGINT, [](int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
  });
}

}  // namespace clgauge
