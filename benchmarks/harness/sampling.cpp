#include "harness/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <ctime>
#include <limits>

#include "harness/errors.hpp"
#include "harness/stopwatch.hpp"

namespace clgauge {
namespace {

constexpr std::size_t min_trials_for_p99 = 100;
constexpr std::size_t min_trials_for_drift = 8;
constexpr double max_drift = 0.1;
constexpr int max_attempts = 3;
constexpr int max_spot_checks = 8;

volatile std::sig_atomic_t interrupted = 0;

double median(std::vector<double> times) {
  const auto middle = times.begin() + static_cast<std::ptrdiff_t>(times.size() / 2);
  std::nth_element(times.begin(), middle, times.end());
  return times.size() % 2 == 1 ? *middle : (*middle + *std::max_element(times.begin(), middle)) / 2;
}

double cpu_ns_since(std::clock_t start) {
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

class Sampler {
 public:
  Sampler(Trials& trials, const Budget& budget, unsigned batch)
      : trials_(trials), budget_(budget), batch_(batch) {}

  Summary run() {
    const Summary summary = settle();
    spot_check();
    return summary;
  }

 private:
  Summary settle() {
    run_trial(1);  // drivers allocate and compile at first use

    // A trial that outlasts the budget has warmed up all that a trial can, and is too dear to throw away.
    trials_.start_check();
    const Stopwatch second_trial;
    const double time = trial_with_cpu_time(batch_);
    if (second_trial.seconds() > std::max(budget_.seconds, budget_.min_warm_up_seconds)) {
      trials_.check();
      const Summary summary = measure(time, 2, 0);
      const bool was_hiccup = time > 2 * summary.min_ns;
      if (!was_hiccup) return summary;
    }

    Summary summary;
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
      warm_up(attempt == 0 ? budget_.min_warm_up_seconds : 0);
      summary = measure(checked_trial(batch_), 3, budget_.seconds);
      if (summary.steady) break;
    }
    return summary;
  }

  double run_trial(unsigned batch) {
    if (interrupted != 0) throw Interrupted();
    return trials_.run_trial(batch);
  }

  // Too dear a clock to read around every trial.
  double trial_with_cpu_time(unsigned batch) {
    const std::clock_t start = std::clock();
    const double time = run_trial(batch);
    last_checked_cpu_ns_ = cpu_ns_since(start) / batch;
    return time;
  }

  double checked_trial(unsigned batch) {
    const Stopwatch cost;
    trials_.start_check();
    const double time = trial_with_cpu_time(batch);
    trials_.check();
    check_seconds_ = cost.seconds();
    return time;
  }

  // Until a window of trials is no faster than the one before: clocks and caches have then settled.
  void warm_up(double min_seconds) {
    const Stopwatch total;
    double previous = std::numeric_limits<double>::infinity();
    while (total.seconds() < min_seconds + budget_.seconds) {
      const Stopwatch window;
      std::vector<double> times;
      do {
        times.push_back(run_trial(batch_));
      } while (window.seconds() < budget_.seconds / 10 && times.size() < max_trials);
      const double current = median(times);
      if (current > 0.97 * previous && total.seconds() >= min_seconds) return;
      previous = current;
    }
  }

  // The first time is of a checked trial, and so is the last.
  Summary measure(double first_time, std::size_t min_trials, double seconds) {
    std::vector<double> times = {first_time};
    const Stopwatch elapsed;
    const auto wants_more_than = [&](std::size_t count) {
      if (budget_.trials != 0) return count < budget_.trials;
      return count < min_trials || (count < max_trials && elapsed.seconds() < seconds);
    };
    const std::clock_t cpu_start = std::clock();
    while (wants_more_than(times.size() + 1)) times.push_back(run_trial(batch_));
    const double loop_cpu_ns = cpu_ns_since(cpu_start);
    const std::size_t unchecked = times.size() - 1;
    if (budget_.trials != 1) times.push_back(checked_trial(batch_));

    Summary summary = summarize(times);
    summary.cpu_ns =
        unchecked == 0 ? last_checked_cpu_ns_ : loop_cpu_ns / static_cast<double>(unchecked * batch_);
    return summary;
  }

  // A driver that drops only some launches passes a batch, and can pass two single trials by luck.
  // Untimed, and as many as are cheap.
  void spot_check() {
    const Stopwatch total;
    const int at_least = batch_ > 1 ? 2 : 0;
    for (int done = 0; done < max_spot_checks; ++done) {
      if (done >= at_least && total.seconds() + check_seconds_ > budget_.seconds / 4) return;
      checked_trial(1);
    }
  }

  Trials& trials_;
  Budget budget_;
  unsigned batch_;
  double check_seconds_ = 0, last_checked_cpu_ns_ = 0;
};

}  // namespace

Summary summarize(const std::vector<double>& times) {
  Summary summary;
  summary.trials = times.size();
  summary.min_ns = *std::min_element(times.begin(), times.end());
  summary.median_ns = median(times);
  if (times.size() >= min_trials_for_p99) {
    std::vector<double> ranked = times;
    const auto rank = ranked.begin() + static_cast<std::ptrdiff_t>((times.size() * 99 - 1) / 100);
    std::nth_element(ranked.begin(), rank, ranked.end());
    summary.p99_ns = *rank;
  }
  if (times.size() >= min_trials_for_drift) {
    const double latest =
        median({times.end() - static_cast<std::ptrdiff_t>((times.size() + 3) / 4), times.end()});
    summary.steady = std::abs(latest - summary.median_ns) <= max_drift * summary.median_ns;
  }
  return summary;
}

Summary sample(Trials& trials, const Budget& budget, unsigned batch) {
  return Sampler(trials, budget, batch).run();
}

void stop_sampling_on_interrupt() {
  std::signal(SIGINT, [](int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
  });
}

}  // namespace clgauge
