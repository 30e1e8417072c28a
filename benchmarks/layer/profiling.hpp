// Turns profiling on in each of the program's queues, and keeps that from the program.
#pragma once

#include "layer/intercept/dispatch.hpp"

namespace clgauge::layer {

// Wraps the hooks that the table has so far.
void enable_profiling(intercept::Table& table);

}  // namespace clgauge::layer
