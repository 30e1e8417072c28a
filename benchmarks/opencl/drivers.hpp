// The drivers behind the ICD loader: which loaded, which did not, and where they cache kernels.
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

// Points the drivers' kernel caches away from the user's own. Cold builds would fill that one, and it can
// hold code from another build of the same driver version. Create it before the first OpenCL call.
class KernelCache {
 public:
  // An empty path gives a temporary folder, which is removed afterwards.
  explicit KernelCache(const std::filesystem::path& folder);
  ~KernelCache();
  KernelCache(const KernelCache&) = delete;
  KernelCache& operator=(const KernelCache&) = delete;

 private:
  std::filesystem::path temporary_;
};

}  // namespace clgauge
