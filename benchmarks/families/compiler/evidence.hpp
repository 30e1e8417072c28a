// What a failed row leaves behind: a message, and kernels that show the fault.
#pragma once

#include <filesystem>

#include "families/compiler/on_device.hpp"
#include "support/stopwatch.hpp"

namespace clgauge::compiler {

// Saves each faulty kernel, shrinks as many as time allows, and gives the row's message. `step` began when
// the recorder last heard from us, and its time-out is running.
std::string report_faults(const Device& device, std::vector<Fault> faults, const Stopwatch& step);

// If the user asks for it: a driver that crashes leaves no chance to save its kernel afterwards.
void save_in_advance(const std::vector<Kernel>& kernels);

}  // namespace clgauge::compiler
