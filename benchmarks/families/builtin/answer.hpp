// What the specification allows one call to return.
#pragma once

#include <limits>

#include "families/builtin/number.hpp"

namespace clgauge::builtin {

// Error bounds in ulps, beside the plain numbers of the specification's tables.
constexpr double exact = 0;
constexpr double correctly_rounded = 0.5;
constexpr double unbounded = std::numeric_limits<double>::infinity();  // left to the implementation

struct Answer {
  Answer(Real precise) : value(precise) {}

  Real value;
  double ulps = 0;  // on top of the function's own bound
  Real margin = 0;  // an absolute error, likewise
  bool is_defined = true;
  bool has_signed_zero = true;

  [[nodiscard]] Answer within_ulps(double more) const;
  [[nodiscard]] Answer within(Real more) const;
  [[nodiscard]] Answer only_if(bool condition) const;
  [[nodiscard]] Answer either_zero() const;

  // Whether a result of this type is right, on a device that treats the type as `type` says.
  [[nodiscard]] bool allows(Real result, const Type& type) const;
};

}  // namespace clgauge::builtin
