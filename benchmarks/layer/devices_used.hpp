// Which devices the program makes queues for, so that its results can be filed under the right one.
#pragma once

#include "layer/intercept/dispatch.hpp"

namespace clgauge::layer {

// For each driver, before the program's first call.
void note_driver(const std::string& library, intercept::Driver driver);

// Wraps the hooks that the table has so far.
void note_devices(intercept::Table& table);

}  // namespace clgauge::layer
