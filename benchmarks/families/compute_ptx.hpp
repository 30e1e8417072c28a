// Which instructions a kernel can reach through inline PTX.
#pragma once

#include "opencl/device_info.hpp"
#include "support/errors.hpp"

namespace clgauge::compute {

// Such as 90 for 9.0, or 0 on any driver but NVIDIA's own.
inline unsigned ptx_capability(const DeviceInfo& device) {
  if (device.platform_name != "NVIDIA CUDA" || !device.has("cl_nv_device_attribute_query")) return 0;
  return 10 * device.handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
         device.handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>();
}

inline void require_ptx(const DeviceInfo& device, const char* instruction, unsigned needed) {
  const unsigned capability = ptx_capability(device);
  if (capability == 0) throw Unsupported("only NVIDIA's driver takes the PTX instruction {}", instruction);
  if (capability < needed) {
    throw Unsupported("{} needs compute capability {:.1f}, and the device has {:.1f}", instruction,
                      needed / 10.0, capability / 10.0);
  }
}

}  // namespace clgauge::compute
