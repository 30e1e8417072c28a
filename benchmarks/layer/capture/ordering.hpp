// Waiting for the device in the midst of the program, without waiting for what only the program can do.
#pragma once

#include <span>

#include "layer/capture/refusal.hpp"

namespace clgauge::layer::capture {

void track_ordering(Table& table);

bool is_queue(void* handle);

// Whether a wait now might be for the program itself: for a user event, or for the callback that we are in.
bool may_wait_for_program();

// Returns once a command with this wait list could start. Throws Postponed or Refusal.
void await_turn(cl_command_queue queue, std::span<const cl_event> wait_list);

}  // namespace clgauge::layer::capture
