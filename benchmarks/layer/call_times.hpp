// How often each OpenCL function is called, and the wall time spent in it.
#pragma once

#include "layer/intercept/dispatch.hpp"

namespace clgauge::layer {

// Wraps the hooks that the table has so far.
void time_calls(intercept::Table& table);

}  // namespace clgauge::layer
