// How much of a row's work one trial may do. Some drivers take a launch of half a second for a hang, so on
// a slow device a row does a portion of its work, and its times are scaled up to the whole.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace clgauge {

// Is fed the time of each portion that was tried, from the smallest up.
class Pacing {
 public:
  static constexpr double first_portion = 1.0 / 1024;
  static constexpr double longest_trial_ns = 150e6;

  // A trial that took no longer than this need not be repeated to rule out a hiccup.
  static double harmless_ns(double portion) {
    return portion == 1 ? longest_trial_ns : safe_after_brief_ns * portion;
  }

  // The portion to try next, or the same one to keep it. Powers of two, so that most processes agree.
  double next_portion(double portion, double trial_ns) {
    // A cost that does not grow with the work must not be scaled up with it.
    const bool has_grown = earlier_ns_ && trial_ns > 1.25 * *earlier_ns_;
    earlier_ns_ = trial_ns;
    if (trial_ns <= harmless_ns(portion)) return 1;

    const double wanted_ns = trial_ns < brief_ns ? 2 * brief_ns : longest_trial_ns;
    const double growth = std::exp2(std::floor(std::log2(wanted_ns / trial_ns)));
    return std::min(1.0, portion * (has_grown ? growth : std::max(growth, 2.0)));
  }

 private:
  // A brief trial may have run from a cache, so the next one could take several times what it suggests.
  static constexpr double brief_ns = 5e6, safe_after_brief_ns = 30e6;

  std::optional<double> earlier_ns_;
};

}  // namespace clgauge
