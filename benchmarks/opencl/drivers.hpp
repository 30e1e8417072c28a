// The drivers behind the ICD loader: which loaded, and which did not.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "opencl/device_info.hpp"

namespace clgauge {

struct Platforms {
  std::vector<cl::Platform> all;
  double first_query_ns = 0;  // includes loading and starting every driver
};

// Asks the loader once.
const Platforms& platforms();

// Every device of every platform, in the loader's order.
std::vector<DeviceInfo> all_devices();

// One line for each registered driver that gives no device: the loader itself says nothing of them.
std::vector<std::string> failed_drivers();

// The library that serves this device's calls.
std::filesystem::path driver_library(const DeviceInfo& device);

}  // namespace clgauge
