#include "measure/sampler.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "measure/statistics.hpp"
#include "support/stopwatch.hpp"

namespace clgauge {
namespace {

// Shorter than the tens of milliseconds for which a shared host keeps one state.
constexpr double turn_seconds = 2e-3;
// The untimed start of a turn, in which short trials win back the caches from canaries, checks and
// neighbours.
constexpr double lead_in_share = 0.2;
// On other cores. The turns there are brief, since a woken core changes its state often.
constexpr double brief_turn_seconds = 0.25e-3, visit_seconds = 1e-3, max_seconds_of_visits = 20e-3;
// Between canaries inside a long trial, to which they then add 0.3%.
constexpr double tick_seconds = 10e-3;

constexpr double min_dear_seconds = 10e-3;
constexpr double share_for_checks = 0.25;
constexpr int max_spot_checks = 8;
constexpr std::size_t max_stored_turns = 16;

double growth_in_bytes(const os::MemoryInUse& before, const os::MemoryInUse& after) {
  return static_cast<double>(std::max<std::int64_t>(
      {0, after.resident_bytes - before.resident_bytes, after.allocated_bytes - before.allocated_bytes}));
}

}  // namespace

Sampler::Sampler(Trials& trials, const Budget& budget, unsigned batch)
    : trials_(trials), budget_(budget), stopping_(budget), batch_(batch) {}

bool Sampler::has_dear_trials() const {
  return trial_seconds_ > std::max({budget_.seconds, budget_.min_warm_up_seconds, min_dear_seconds});
}

bool Sampler::has_short_trials() const { return trial_seconds_ < turn_seconds / 2; }

void Sampler::warm_up() {
  time_checked_trial();
  if (has_dear_trials() || !budget_.has_warm_up) {
    // It may have been a hiccup, so the budget is still whole.
    stopping_.spend(0, times_, has_dear_trials());
  } else {
    forget_turns();
  }
  seconds_for_checks_ = 0;
  memory_at_start_ = os::memory_in_use();  // which trims the heap, so it comes before the warm-up
  if (times_.empty()) run_until_settled();
}

// Until a window of trials is no faster than the one before: clocks and caches have then settled.
void Sampler::run_until_settled() {
  const Stopwatch total;
  double previous = std::numeric_limits<double>::infinity();
  while (total.seconds() < budget_.min_warm_up_seconds + budget_.seconds) {
    const Stopwatch window;
    std::vector<double> times;
    do {
      times.push_back(trials_.run(batch_));
    } while (window.seconds() < budget_.seconds / 10 && times.size() < max_trials);
    trial_seconds_ = std::min(trial_seconds_, window.seconds() / static_cast<double>(times.size()));
    const double current = median(times);
    if (current > 0.97 * previous && total.seconds() >= budget_.min_warm_up_seconds) return;
    previous = current;
  }
}

Turn Sampler::take_turn() {
  const bool may_be_last = times_.size() + 1 == stopping_.least_trials();
  if (has_dear_trials() && (may_be_last || can_afford_check())) {
    time_checked_trial();
  } else {
    if (can_afford_check() && !budget_.times_every_trial) check_untimed();
    processor_ns_ += run_between_canaries(turn_seconds, times_);
  }
  // One stall must not use up the budget of thousands of short trials.
  const double seconds =
      has_short_trials() ? std::min(last_turn_seconds_, 2 * turn_seconds) : last_turn_seconds_;
  seconds_for_checks_ += share_for_checks * seconds;
  stopping_.spend(seconds, times_, has_dear_trials());
  return turns_.back();
}

void Sampler::take_all_turns(bool visits_cores) {
  const bool travels = visits_cores && has_short_trials() && budget_.trials == 0;
  const double seconds_of_visits = travels ? std::min(max_seconds_of_visits, budget_.seconds * 2 / 3) : 0;
  stopping_.spend(seconds_of_visits, times_, has_dear_trials());
  while (!stopping_.has_enough()) take_turn();
  for (const Stopwatch visits; visits.seconds() < seconds_of_visits;) visit_next_core();
}

void Sampler::time_checked_trial() {
  with_check([&] { run_between_canaries(/*seconds=*/0, times_); });
  processor_ns_ += trials_.checked_processor_ns();
}

// One core's luck lasts for a whole row, so turns on many cores compare far better with another run's. But a
// core that was just woken is slower, and these trials must not make the row's own figures.
void Sampler::visit_next_core() {
  os::move_to_next_core();
  std::vector<double> times;
  for (const Stopwatch visit; visit.seconds() < visit_seconds;)
    run_between_canaries(brief_turn_seconds, times);
}

// Adds a turn, and its trials to `times`. Gives their processor time.
double Sampler::run_between_canaries(double seconds, std::vector<double>& times) {
  CanaryReadings canaries;
  canaries.read();
  std::optional<os::Ticker> ticker;
  if (trial_seconds_ > tick_seconds) ticker.emplace(tick_seconds, [&] { canaries.read(); });

  const Stopwatch turn;
  const bool has_lead_in = has_short_trials() && !budget_.times_every_trial;
  while (has_lead_in && turn.seconds() < lead_in_share * seconds) trials_.run(batch_);

  const std::size_t earlier = times.size();
  const double processor_start_ns = os::processor_ns();
  const Stopwatch timed;
  do {
    times.push_back(trials_.run(batch_));
  } while (turn.seconds() < seconds && times.size() != budget_.trials);
  trial_seconds_ = std::min(trial_seconds_, timed.seconds() / static_cast<double>(times.size() - earlier));
  last_turn_seconds_ = turn.seconds();
  const double processor_ns = os::processor_ns() - processor_start_ns;

  ticker.reset();
  canaries.read();
  turns_.push_back({median(std::span(times).subspan(earlier)), canaries.mean()});
  ends_checked_ = false;
  return processor_ns;
}

void Sampler::forget_turns() {
  times_ = std::vector<double>();
  turns_ = std::vector<Turn>();
  processor_ns_ = 0;
}

// `trial` runs exactly one.
void Sampler::with_check(const std::function<void()>& trial) {
  const Stopwatch poisoning;
  trials_.poison();
  last_check_seconds_ = poisoning.seconds();
  trial();
  const Stopwatch checking;
  trials_.check();
  last_check_seconds_ += checking.seconds();
  seconds_for_checks_ -= last_check_seconds_;
  ends_checked_ = true;
}

// Of one submission, since in a batch the others would cover for one that the driver dropped.
void Sampler::check_untimed() {
  with_check([&] { trials_.run(1); });
  seconds_for_checks_ -= trial_seconds_ / batch_;
}

bool Sampler::can_afford_check() const {
  return last_check_seconds_ + (has_dear_trials() ? 0 : trial_seconds_ / batch_) <= seconds_for_checks_;
}

Measurement Sampler::finish() {
  Measurement measurement = {summarize(times_), {}, condensed(turns_, max_stored_turns)};
  measurement.figures[metric::processor] = processor_ns_ / static_cast<double>(times_.size() * batch_);
  if (is_drifting(times_)) measurement.remarks["unstable"] = true;
  forget_turns();  // they are no memory of the driver's
  measurement.figures[metric::host_memory] = growth_in_bytes(memory_at_start_, os::memory_in_use());

  if (batch_ > 1 && !ends_checked_) with_check([&] { trials_.run(batch_); });
  // A driver that goes wrong now and then can pass a few checks by luck, so more follow while they are cheap.
  const int needed = batch_ > 1 ? 2 : ends_checked_ ? 0 : 1;
  seconds_for_checks_ = turn_seconds;
  for (int done = 0; done < max_spot_checks; ++done) {
    if (done >= needed && (has_dear_trials() || !can_afford_check())) break;
    check_untimed();
  }
  return measurement;
}

}  // namespace clgauge
