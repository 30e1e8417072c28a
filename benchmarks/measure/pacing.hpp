// How much of a row's work one trial may do. Some drivers take a launch of half a second for a hang, so on
// a slow device a row does a portion of its work, and its times are scaled up to the whole.
#pragma once

#include <algorithm>
#include <cmath>

namespace clgauge::pacing {

constexpr double first_portion = 1.0 / 1024;
constexpr double longest_trial_ns = 150e6;

// A brief trial may have run from a cache, so the next one could take several times what it suggests.
constexpr double brief_ns = 5e6, safe_after_brief_ns = 30e6;

// The portion to try after this one took so long. It changes by powers of two, so that most processes agree.
inline double next_portion(double portion, double trial_ns) {
  const bool is_brief = trial_ns < brief_ns;
  if (is_brief && trial_ns / portion <= safe_after_brief_ns) return 1;
  const double wanted_ns = is_brief ? 2 * brief_ns : longest_trial_ns;
  return std::min(1.0, portion * std::exp2(std::floor(std::log2(wanted_ns / trial_ns))));
}

}  // namespace clgauge::pacing
