// What else a driver is made of, beside the library that the ICD loader loads.
#pragma once

#include <map>
#include <string>

#include "opencl/device_info.hpp"

namespace clgauge {

// From `library.NAME`, `layer.NAME`, `preload.NAME` or `module.NAME` to what tells that part's builds apart.
std::map<std::string, std::string> driver_parts(const DeviceInfo& device);

}  // namespace clgauge
