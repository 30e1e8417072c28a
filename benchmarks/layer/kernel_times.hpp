// How often each kernel is launched, and for how long it runs by the device's clock.
#pragma once

#include "layer/intercept/dispatch.hpp"
#include "layer/tallies.hpp"

namespace clgauge::layer {

// Says which launches are counted together.
using TallyOf = Tally& (*)(cl_kernel);

Tally& launches_by_name(cl_kernel kernel);

// Wraps the hooks that the table has so far.
void time_kernels(intercept::Table& table, TallyOf launches_of);

}  // namespace clgauge::layer
