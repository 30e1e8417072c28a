// What tells one physical device from its twins, under any driver.
#pragma once

#include <string>

#include "opencl/device_info.hpp"

namespace clgauge {

// Needs the handle, the type and the name.
std::string id_of(const DeviceInfo& info);

}  // namespace clgauge
