// What a device promises to programs. A new driver should take none of it away.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "opencl/device_info.hpp"

namespace clgauge {

// Named as the specification names them.
struct Capabilities {
  std::set<std::string> extensions, features;
  std::map<std::string, std::uint64_t> limits;  // More is better in each.
};

Capabilities capabilities_of(const DeviceInfo& device);

}  // namespace clgauge
