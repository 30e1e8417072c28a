// The precise values of the math functions that C lacks, or defines otherwise.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "families/builtin/answer.hpp"

namespace clgauge::builtin::formulas {

constexpr Real pi = std::numbers::pi_v<Real>;

// Both reduce the angle exactly, before they multiply by pi.
inline Real sin_pi(Real x) {
  const Real turn = std::remainder(x, 2);
  const Real folded = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return folded == 0 ? std::copysign(0, x) : std::sin(pi * folded);
}

inline Real cos_pi(Real x) { return std::sin(pi * (0.5 - std::abs(std::remainder(x, 2)))); }

// The sign of a zero is prescribed only for special operands, and not after an underflow.
inline Answer power(Real x, Real y) {
  const Answer answer = std::pow(x, y);
  return std::isnormal(x) && std::isnormal(y) ? answer.either_zero() : answer;
}

// Unlike pow(), it is NaN wherever exp(y * log(x)) is.
inline Real pow_r(Real x, Real y) { return std::isnan(y * std::log(x)) ? NAN : std::pow(std::abs(x), y); }

inline Real root_n(Real x, Real n) {
  const bool is_odd = std::fmod(n, 2) != 0;
  if (n == 0 || (x < 0 && !is_odd)) return NAN;
  return std::copysign(std::pow(std::abs(x), 1 / n), is_odd ? x : 1);
}

inline Real fraction(Real x, const Type& type) {
  if (x == 0 || std::isinf(x)) return std::copysign(0, x);
  return std::min(x - std::floor(x), type.next(1, 0));
}

inline int binary_exponent(Real x) { return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0; }

// The sign and the low seven bits of the quotient that remainder() takes off.
inline Real low_quotient(Real x, Real y) {
  const Real reduced = std::fmod(x, 128 * y);
  const Real quotient = std::rint((reduced - std::remainder(reduced, y)) / y);
  return std::isnan(quotient) ? 0 : std::fmod(quotient, 128);
}

// At the poles the specification asks for 0, but drivers follow C, which does not.
inline Answer gamma_sign(Real x) {
  if (x > 0) return 1;
  return Answer(std::fmod(std::floor(x), 2) == 0 ? 1 : -1).only_if(x > std::floor(x));
}

inline Answer by_magnitude(Real x, Real y, bool takes_larger) {
  if (!std::islessgreater(std::abs(x), std::abs(y))) {
    return Answer(takes_larger ? std::fmax(x, y) : std::fmin(x, y)).either_zero();
  }
  return (std::abs(x) > std::abs(y)) == takes_larger ? x : y;
}

// mad() may round its product, or flush it.
inline Answer multiply_add(Real x, Real y, Real z, const Type& type) {
  const Real product = x * y;
  const bool may_flush = !type.has_subnormals && std::abs(product) < type.min_normal();
  const Real margin = may_flush ? type.min_normal() : type.ulp(product);
  return Answer(std::fma(x, y, z)).within(margin).only_if(type.contains(product));
}

// An absolute bound can hold only where the type is finer than that bound.
inline Answer blend(Real x, Real y, Real share) {
  const bool is_fine = std::abs(x) <= 256 && std::abs(y) <= 256;
  return Answer(x + (y - x) * share).within(1e-3).only_if(is_fine && share >= 0 && share <= 1);
}

inline Answer smooth_step(Real low, Real high, Real x) {
  const Real t = std::clamp<Real>((x - low) / (high - low), 0, 1);
  const bool is_moderate = high - low > 1e-20 && std::abs(low) + std::abs(high) + std::abs(x) < 1e20;
  return Answer(t * t * (3 - 2 * t)).within(1e-5).only_if(is_moderate);
}

}  // namespace clgauge::builtin::formulas
