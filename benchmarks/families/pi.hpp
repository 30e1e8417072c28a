// The problem of the pi family, which its peers share: the midpoint sum of 4 / (1 + x^2) over [0, 1].
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "measure/workload.hpp"

namespace clgauge::pi {

template <typename Real>
Real term(std::uint64_t index, Real step) {
  const Real x = (static_cast<Real>(index) + Real{0.5}) * step;
  return 4 / (1 + x * x);
}

// Terms `begin` to `end` of `n`, to the last bit of a double, in a time that does not grow with `n`.
inline double reference_sum(std::uint64_t begin, std::uint64_t end, std::uint64_t n) {
  const long double step = 1.0L / static_cast<long double>(n);
  long double sum = 0;
  if (n <= 1 << 14) {
    for (std::uint64_t i = begin; i < end; ++i) sum += term(i, step);
    return static_cast<double>(sum);
  }
  // Euler-Maclaurin: the integral, less a term in the slopes at its ends. The next term goes with step^4.
  const long double a = static_cast<long double>(begin) * step;
  const long double b = static_cast<long double>(end) * step;
  const auto slope = [](long double x) { return -8 * x / ((1 + x * x) * (1 + x * x)); };
  const long double integral = 4 * std::atan(static_cast<long double>(end - begin) * step / (1 + a * b));
  return static_cast<double>(integral / step - step / 24 * (slope(b) - slope(a)));
}

class Problem : public Workload {
 protected:
  void prepare() override { declare_terms(false); }

  void declare_terms(bool is_slow) {
    allow_smaller_n();
    declare({.items = n(), .item_unit = "term", .is_slow = is_slow});
  }

  [[nodiscard]] double step() const { return 1 / static_cast<double>(n()); }
  void poison() override { sum_ = std::nan(""); }

  // `roundings` is the most that lie between a term and the sum.
  template <typename Real>
  void check_sum(double roundings) {
    const double tolerance = (roundings + 8) * std::numeric_limits<Real>::epsilon();
    expect(std::span(&sum_, 1), [&](std::uint64_t) { return reference_sum(0, n(), n()); }, tolerance);
    report("error", std::abs(sum_ * step() - std::numbers::pi));
  }

  double sum_ = 0;
};

inline Variant& over_sizes(Variant& variant, const Family& family) {
  return variant.over("n", {1 << 16, 1 << 24, family.device().by_shape<std::uint64_t>(1ULL << 32, 1 << 26)},
                      powers_of_two(10, family.device().by_shape(32U, 28U), 2));
}

}  // namespace clgauge::pi
