// When a row has had enough trials.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace clgauge {

constexpr std::size_t max_trials = 10'000'000;

struct Budget {
  double seconds = 0.03;
  std::size_t trials = 0;      // if not 0, exactly this many, however long they take
  std::size_t min_trials = 2;  // otherwise at least this many, or two on a very slow driver
  double min_warm_up_seconds = 0;
  bool has_warm_up = true;
  // No lead-in and no checks between turns, since a stall that comes at a fixed interval could always fall
  // there.
  bool times_every_trial = false;
};

class Stopping {
 public:
  explicit Stopping(const Budget& budget) : budget_(budget), seconds_left_(budget.seconds) {}

  // After each turn, with all times so far.
  void spend(double seconds, std::span<const double> times, bool are_dear) {
    seconds_left_ -= seconds;
    trials_ = times.size();
    // One hiccup cannot make the median of three. Two dear trials do if they show that there was none.
    has_median_ =
        trials_ >= 3 || (are_dear && trials_ == 2 && std::ranges::max(times) < 1.5 * std::ranges::min(times));
  }

  [[nodiscard]] std::size_t least_trials() const {
    return budget_.trials != 0 ? budget_.trials : budget_.min_trials;
  }
  [[nodiscard]] bool has_least() const {
    const bool is_overdue = budget_.trials == 0 && trials_ >= 2 && -seconds_left_ > longest_overrun_seconds;
    return trials_ >= least_trials() || is_overdue;
  }
  [[nodiscard]] bool has_enough() const {
    return has_least() &&
           (budget_.trials != 0 || (has_median_ && seconds_left_ <= 0) || trials_ >= max_trials);
  }

 private:
  static constexpr double longest_overrun_seconds = 4;

  Budget budget_;
  double seconds_left_;
  std::size_t trials_ = 0;
  bool has_median_ = false;
};

}  // namespace clgauge
