// What a device must have for a two-dimensional image.
#pragma once

#include "opencl/allocation.hpp"

namespace clgauge {

inline void require_images(const DeviceInfo& device) {
  if (device.handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE)
    throw Unsupported("the device has no images");
}

inline void require_image(const DeviceInfo& device, std::size_t width, std::size_t height,
                          std::size_t pixel_bytes) {
  require_images(device);
  require_allocation(device, width * height * pixel_bytes);
  if (width > device.handle.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>() ||
      height > device.handle.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>()) {
    throw Unsupported("an image of {}x{} is past the device's limit", width, height);
  }
}

}  // namespace clgauge
