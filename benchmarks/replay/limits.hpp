// Whether a plan's arguments and ranges fit its kernel on this device. All of these throw UsageError.
#pragma once

#include "replay/plan.hpp"

namespace clgauge::replay {

// Also fills in the ranges that the user left to the kernel.
void choose_ranges(Plan& plan, const cl::Kernel& kernel, const DeviceInfo& device);

void check_local_size(const Plan& plan, const cl::Kernel& kernel, const DeviceInfo& device);
void check_local_memory(const Plan& plan, const DeviceInfo& device);

// Only the driver knows each parameter's size.
void try_arguments(const Plan& plan, cl::Kernel kernel);

}  // namespace clgauge::replay
