#include "families/builtin/answer.hpp"

#include <cmath>

namespace clgauge::builtin {
namespace {

// The host's library is not exact either, and its error must not count against the device.
constexpr double for_host_error = 1 + 1.0 / 64;

double allowed_ulps(double ulps, const Type& type) {
  if (ulps == correctly_rounded) return type.rounds_to_nearest ? ulps : 1;
  return ulps * for_host_error;
}

}  // namespace

Answer Answer::within_ulps(double more) const {
  Answer answer = *this;
  answer.ulps += more;
  return answer;
}

Answer Answer::within(Real more) const {
  Answer answer = either_zero();
  answer.margin += more;
  return answer;
}

Answer Answer::only_if(bool condition) const {
  Answer answer = *this;
  answer.is_defined &= condition;
  return answer;
}

Answer Answer::either_zero() const {
  Answer answer = *this;
  answer.has_signed_zero = false;
  return answer;
}

bool Answer::allows(Real result, const Type& type) const {
  if (!is_defined) return true;
  if (!type.is_floating()) return result == value;
  // A flushed result has either sign, and a zero may stand for one.
  const bool needs_sign = has_signed_zero && type.has_subnormals;
  if (result == value) return !needs_sign || std::signbit(result) == std::signbit(value);
  if (!type.has_infinity_and_nan && !type.contains(value)) return true;
  if (std::isnan(value) || std::isnan(result)) return std::isnan(value) && std::isnan(result);

  // A device that rounds toward zero overflows to its largest value.
  if (!type.rounds_to_nearest && !type.contains(value) && result == type.saturated(value)) return true;
  if (std::isinf(value)) return false;

  const Real tolerance = allowed_ulps(ulps, type) * type.ulp(value) + margin;
  if (std::isinf(result)) {
    // An infinity stands for the value that would follow the largest.
    const Real past_max = type.max() + type.ulp(type.max());
    return (result > 0 ? value : -value) + tolerance >= past_max;
  }
  const bool may_flush = !type.has_subnormals && std::abs(value) - tolerance <= type.min_normal();
  return std::abs(result - value) <= tolerance || (may_flush && result == 0);
}

}  // namespace clgauge::builtin
