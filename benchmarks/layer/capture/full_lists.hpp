// A kernel that appends to a list through an atomic counter keeps only the first comers once the list is
// full. Those may be the same at each launch on one driver, and yet others on the next.
#pragma once

#include "layer/capture/snapshot.hpp"

namespace clgauge::layer::capture {

// Marks memory as varying if it got as many entries as some argument says, while a counter went past that.
void mark_full_lists(Snapshot& snapshot);

}  // namespace clgauge::layer::capture
