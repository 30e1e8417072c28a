// Whether what many work-items saw of one cell can have come from atomic operations.
#pragma once

#include <optional>
#include <span>

#include "families/builtin/number.hpp"

namespace clgauge::builtin {

// One operation: the value that it returned, and the value that it must then have left.
struct Step {
  Real before, after;
};

// Empty if the steps have an order that leads from `start` to `end`. If not, a step that fits no such order,
// or steps.size() if it is `end` that does not fit.
std::optional<std::size_t> misfit(Real start, std::span<const Step> steps, Real end);

}  // namespace clgauge::builtin
