// Saves a launch of each distinct kernel, with all that it takes to replay it.
// scripts/clgauge/record/capture.py sets the variables, and makes workload files of the records.
#pragma once

#include "layer/intercept/dispatch.hpp"
#include "layer/tallies.hpp"

namespace clgauge::layer::capture {

// Comes first among the hooks: they call the real driver.
void install(intercept::Table& table);

// Counts the kernel's launches and time apart from those of other code under the same name.
Tally& launches_of(cl_kernel kernel);

}  // namespace clgauge::layer::capture
