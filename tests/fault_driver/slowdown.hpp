// The faults of time: launches that are slower on both clocks, and a device clock that is wrong.
#pragma once

#include "dispatch.hpp"

namespace fault_driver {

// Call before a launch that is to be delayed.
void start_delay(cl_kernel kernel);

// Call before a launch, to scale the timestamps of all commands until the next wait.
void scale_timer_of_batch();

// Call after a wait for the device.
void spend_delay();

// Call after a command is enqueued, with its event if it has one, and whether a fault hits it.
void note_command(const cl_event* event, bool hit);

}  // namespace fault_driver
