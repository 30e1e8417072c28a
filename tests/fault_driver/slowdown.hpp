// Makes launches slower on the wall clock and on the device clock alike.
#pragma once

#include "dispatch.hpp"

namespace fault_driver {

// Call before a launch that is to be delayed.
void start_delay(cl_kernel kernel);

// Call after a wait for the device.
void spend_delay();

// Call after a command is enqueued, with its event if it has one, and whether a fault hits it.
void note_command(const cl_event* event, bool hit);

}  // namespace fault_driver
