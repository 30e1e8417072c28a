#include "harness/runner.hpp"

#include <algorithm>

#include "harness/os.hpp"

namespace clgauge {
namespace {

// In budgets. An idle device takes longer to raise its clocks than a row lasts.
constexpr double first_warm_up = 4;

}  // namespace

void Runner::repeat(const Row& row, Outcome& outcome, benchmark::State& state) {
  // We never call SkipWithError: Google Benchmark crashes if only some repetitions of a row do.
  for ([[maybe_unused]] const auto once : state) {
    if (outcome.status != Outcome::Status::measured) continue;
    attempt(row, outcome, [&](Workload& workload) { workload.Run(state); });
  }
}

Outcome Runner::probe(const Row& row) {
  Outcome outcome;
  attempt(row, outcome, [](Workload& workload) { workload.measure(); });
  return outcome;
}

void Runner::attempt(const Row& row, Outcome& outcome, const std::function<void(Workload&)>& run) {
  os::reset_allocator();
  auto workload = row.variant->make();
  try {
    attach(*workload, row);
    run(*workload);
    outcome.repetitions.push_back(workload->measurement());
  } catch (const Unsupported& reason) {
    outcome = {Outcome::Status::skipped, reason.what(), {}};
  } catch (const std::exception& error) {
    outcome = {Outcome::Status::failed, describe(error), {}};
  }
  // A failure, too, can spoil the context for later rows.
  if (!device_ || (outcome.status != Outcome::Status::failed && !device_->has_had_extra_queue())) return;

  // Commands in flight may point into the workload.
  for (const Clock clock : {Clock::wall, Clock::device}) clFinish(device_->queue(clock)());
  workload.reset();
  device_.reset();
}

void Runner::attach(Workload& workload, const Row& row) {
  Budget budget = budget_;
  if (!row.is_host() && !device_) {
    device_.emplace(info_);
    budget.min_warm_up_seconds =
        std::max(budget.min_warm_up_seconds, first_warm_up * std::min(budget.seconds, 0.1));
  }
  workload.attach(row, row.is_host() ? nullptr : &*device_, budget);
}

}  // namespace clgauge
