#include "measure/engine.hpp"

#include <algorithm>
#include <utility>

#include "platform/process.hpp"

namespace clgauge {
namespace {

// No command is quicker than this.
constexpr std::uint64_t fine_timer_ns = 10;

}  // namespace

Engine::Engine(DeviceInfo device, const Budget& budget, double device_warm_up_seconds)
    : info_(std::move(device)), budget_(budget), device_warm_up_seconds_(device_warm_up_seconds) {}

void Engine::open_device() {
  if (!device_) device_.emplace(info_);
}

void Engine::open(const Row& row) {
  os::reset_allocator();
  Budget budget = budget_;
  budget.min_trials = std::max(budget.min_trials, row.variant->min_trials);
  budget.times_every_trial = row.variant->looks_for_stalls();
  if (row.variant->has_one_trial) budget.trials = 1;
  if (row.variant->is_check_only) budget.has_warm_up = false;
  if (!row.is_host() && !device_) {
    open_device();
    const double only_the_first_time = std::exchange(device_warm_up_seconds_, 0);
    budget.min_warm_up_seconds = std::max(budget.min_warm_up_seconds, only_the_first_time);
  }
  row_ = &row;
  trials_ = std::make_unique<WorkloadTrials>();
  trials_->open(row, row.is_host() ? nullptr : &*device_);
  sampler_ = std::make_unique<Sampler>(*trials_, budget, trials_->batch_size());
}

void Engine::warm_up() {
  if (trials_->needs_device_clock()) {
    if (!device_clock_) device_clock_.emplace(*device_);
    trials_->use(*device_clock_);
  }
  sampler_->warm_up();
}

Turn Engine::take_turn() {
  Turn turn = sampler_->take_turn();
  turn.median_ns /= trials_->workload().portion_taken();
  return turn;
}

void Engine::resume() {
  // Left alone, each process keeps its own placement among a CPU device's threads, and no lap cancels that.
  if (info_.type == "cpu") os::move_to_first_core();
  if (row_->variant->looks_for_stalls()) return;
  if (may_fit_in_cache() && !row_->cold && !sampler_->has_dear_trials()) trials_->run(1);
}

Outcome Engine::close() {
  Measurement measurement = sampler_->finish();
  if (measurement.figures.at(metric::median) <= 0) {
    if (info_.timer_resolution_ns > fine_timer_ns) throw Unsupported("too short for the device's timer");
    throw Failure("events start and end at the same time, on a timer of {} ns", info_.timer_resolution_ns);
  }
  if (row_->variant->ending == Ending::before_wait) {
    // The lesser of two, since now and then a call also does the driver's housekeeping.
    const auto first = trials_->count_instructions(), second = trials_->count_instructions();
    const auto count = first && second ? std::min(first, second) : std::max(first, second);
    if (count) measurement.figures[metric::instructions] = static_cast<double>(*count);
  }
  add_rates_and_remarks(measurement);
  scale_to_whole(measurement);
  release_row(/*has_failed=*/false);
  return {Outcome::Status::measured, "", measurement};
}

Outcome Engine::abandon(const std::exception& error) {
  const bool has_failed = dynamic_cast<const Unsupported*>(&error) == nullptr;
  release_row(has_failed);
  return {has_failed ? Outcome::Status::failed : Outcome::Status::skipped, describe(error), {}};
}

Outcome Engine::measure(const Row& row) {
  try {
    open(row);
    warm_up();
    // A CPU device's threads need the cores, and the scheduler places them better than we could.
    sampler_->take_all_turns(/*visits_cores=*/info_.type != "cpu");
    return close();
  } catch (const std::exception& error) {
    return abandon(error);
  }
}

bool Engine::may_fit_in_cache() const {
  return trials_->workload().work().working_set != 0 && !trials_->workload().exceeds_cache();
}

void Engine::add_rates_and_remarks(Measurement& measurement) const {
  auto& [figures, remarks, turns] = measurement;
  const Measurement& findings = trials_->workload().findings();
  figures.insert_range(findings.figures);
  remarks.insert_range(findings.remarks);

  const Work& work = trials_->workload().work();
  const double per_second = 1e9 / figures.at(metric::median);
  if (work.bytes != 0) figures[metric::byte_rate] = static_cast<double>(work.bytes) * per_second;
  if (work.items != 0) {
    figures[metric::item_rate] = static_cast<double>(work.items) * per_second;
    remarks["item_unit"] = std::string(work.item_unit);
  }
  if (work.working_set != 0) {
    remarks["cache"] = std::string(row_->cold ? "cold" : may_fit_in_cache() ? "warm" : "exceeded");
  }
  if (trials_->batch_size() > 1) remarks["batch"] = std::uint64_t{trials_->batch_size()};
  if (const auto& fault = trials_->timer_fault()) remarks["timer_fault"] = *fault;
  if (row_->variant->is_check_only) remarks["check_only"] = true;
}

void Engine::scale_to_whole(Measurement& measurement) const {
  const double portion = trials_->workload().portion_taken();
  if (portion == 1) return;
  for (auto& [name, value] : measurement.figures) {
    if (name.ends_with("_ns")) value /= portion;
  }
  for (Turn& turn : measurement.turns) turn.median_ns /= portion;
  measurement.figures[metric::portion] = portion;
}

void Engine::release_row(bool has_failed) {
  // A failure, too, can spoil the context for later rows.
  const bool is_spoiled = device_ && (has_failed || device_->has_had_extra_queue());
  if (is_spoiled) {
    // Commands in flight may point into the workload.
    for (const Clock clock : {Clock::wall, Clock::device}) drain(device_->queue(clock));
  }
  sampler_.reset();
  trials_.reset();
  if (is_spoiled) device_.reset();
}

}  // namespace clgauge
