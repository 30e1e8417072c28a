// Which device --device means.
#pragma once

#include <string>
#include <vector>

#include "opencl/device_info.hpp"

namespace clgauge {

struct Inventory {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> failed_drivers;

  [[nodiscard]] bool has_gpu() const;
};

std::string listing(const Inventory& inventory);

// `wanted` is an index, an id, a type, part of a name, or empty for the default. Throws UsageError.
DeviceInfo choose_device(const Inventory& inventory, const std::string& wanted);

}  // namespace clgauge
