// How many trials a row gets, which are checked, and what their times come to.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace clgauge {

class Trials {
 public:
  virtual ~Trials() = default;

  // In nanoseconds for each of the `batch` submissions.
  virtual double run_trial(unsigned batch) = 0;

  // A checked trial runs between these two.
  virtual void start_check() = 0;
  virtual void check() = 0;
};

constexpr std::size_t max_trials = 10'000'000;

struct Budget {
  double seconds = 0.03;
  std::size_t trials = 0;  // if not 0, exactly this many, however long they take
  double min_warm_up_seconds = 0;
};

struct Summary {
  std::size_t trials = 0;
  double min_ns = 0, median_ns = 0;
  std::optional<double> p99_ns;
  double cpu_ns = 0;
  bool steady = true;
};

// `times` is in the order measured.
Summary summarize(const std::vector<double>& times);

// Warms up, times and checks.
Summary sample(Trials& trials, const Budget& budget, unsigned batch);

// From now on, Ctrl-C makes sample() throw Interrupted; a second one ends the process, should a driver hang.
void stop_sampling_on_interrupt();

}  // namespace clgauge
