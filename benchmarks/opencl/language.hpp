// Which OpenCL C a device speaks.
#pragma once

#include <string>

#include "opencl/device_info.hpp"

namespace clgauge {

// As -cl-std takes it. A program that does not ask gets 1.2.
inline std::string newest_language(const DeviceInfo& device) {
  if (device.version >= "3.0") return "CL3.0";
  return device.handle.getInfo<CL_DEVICE_OPENCL_C_VERSION>().starts_with("OpenCL C 2.") ? "CL2.0" : "CL1.2";
}

}  // namespace clgauge
