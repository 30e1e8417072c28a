#pragma once

#include "dispatch.hpp"
#include "settings.hpp"

namespace fault_driver {

void note_program_of(cl_kernel kernel);

// Whether a second program that has run is still loaded, or the kernel's context has had a third queue.
bool is_cluttered(cl_kernel kernel);

}  // namespace fault_driver
