#include "measure/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clgauge {
namespace {

constexpr std::size_t min_trials_for_tail = 100;
constexpr std::size_t min_trials_for_drift = 8;
constexpr double max_drift = 0.1;

double ranked(std::span<const double> times, std::size_t rank) {
  std::vector<double> copy(times.begin(), times.end());
  std::ranges::nth_element(copy, copy.begin() + static_cast<std::ptrdiff_t>(rank));
  return copy[rank];
}

template <typename Value>
double geometric_mean(std::span<const Turn> turns, const Value& value_of) {
  double sum = 0;
  for (const Turn& turn : turns) sum += std::log(value_of(turn));
  return std::exp(sum / static_cast<double>(turns.size()));
}

}  // namespace

double median(std::span<const double> times) {
  return std::midpoint(ranked(times, (times.size() - 1) / 2), ranked(times, times.size() / 2));
}

std::map<std::string, double> summarize(std::span<const double> times) {
  const auto count = static_cast<double>(times.size());
  std::map<std::string, double> figures = {{metric::trials, count},
                                           {metric::best, std::ranges::min(times)},
                                           {metric::median, median(times)},
                                           {metric::mean, std::reduce(times.begin(), times.end()) / count}};
  if (times.size() >= min_trials_for_tail)
    figures[metric::tail] = ranked(times, (times.size() * 99 - 1) / 100);
  return figures;
}

bool is_drifting(std::span<const double> times) {
  if (times.size() < min_trials_for_drift) return false;
  const double whole = median(times);
  return std::abs(median(times.last((times.size() + 3) / 4)) - whole) > max_drift * whole;
}

std::vector<Turn> condensed(std::span<const Turn> turns, std::size_t most) {
  std::vector<Turn> result(std::min(turns.size(), most));
  for (std::size_t i = 0; i < result.size(); ++i) {
    const auto start_of = [&](std::size_t part) { return part * turns.size() / result.size(); };
    const auto neighbours = turns.subspan(start_of(i), start_of(i + 1) - start_of(i));
    result[i].median_ns = geometric_mean(neighbours, [](const Turn& turn) { return turn.median_ns; });
    for (std::size_t k = 0; k < canary_names.size(); ++k) {
      result[i].canaries[k] = geometric_mean(neighbours, [k](const Turn& turn) { return turn.canaries[k]; });
    }
  }
  return result;
}

}  // namespace clgauge
