// How often each kernel is launched, and for how long it runs by the device's clock.
#pragma once

#include "layer/intercept/dispatch.hpp"

namespace clgauge::layer {

// Wraps the hooks that the table has so far.
void time_kernels(intercept::Table& table);

}  // namespace clgauge::layer
