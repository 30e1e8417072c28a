// A snapshot in the words of a workload file.
#pragma once

#include "layer/capture/snapshot.hpp"
#include "layer/capture/store.hpp"

namespace clgauge::layer::capture {

// Stores its data. Throws Refusal.
Record workload_of(const Snapshot& snapshot);

}  // namespace clgauge::layer::capture
