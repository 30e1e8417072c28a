// The rows of one kernel.
#pragma once

#include <memory>

#include "harness/family.hpp"
#include "kernel/plan.hpp"

namespace clgauge::kernel {

// Raise it when these workloads, the generated values or the digest change.
constexpr int revision = 1;

void add_rows(Family& family, const std::shared_ptr<const Plan>& plan);

}  // namespace clgauge::kernel
