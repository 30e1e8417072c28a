// The limit on a single buffer, image or shared allocation.
#pragma once

#include "opencl/device_info.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge {

inline void require_allocation(const DeviceInfo& device, std::uint64_t bytes) {
  if (bytes > device.max_allocation_bytes) {
    throw Unsupported("needs a buffer of {}, past the device's allocation limit of {}", format_bytes(bytes),
                      format_bytes(device.max_allocation_bytes));
  }
}

}  // namespace clgauge
