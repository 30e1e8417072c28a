// The rows of one kernel.
#pragma once

#include <memory>

#include "measure/family.hpp"
#include "replay/plan.hpp"

namespace clgauge::replay {

// Raise it when these workloads, the generated values or the digest change.
constexpr int revision = 1;

void add_rows(Family& family, const std::shared_ptr<const Plan>& plan);

}  // namespace clgauge::replay
