// Images and shared virtual memory. Each mirrors a buffer, through which it is filled, restored and checked.
#pragma once

#include <memory>

#include "opencl/device.hpp"
#include "replay/argument.hpp"

namespace clgauge::replay {

class Mirror {
 public:
  virtual ~Mirror() = default;

  // Both have finished when they return.
  virtual void copy_from(const cl::Buffer& buffer) const = 0;
  virtual void copy_to(const cl::Buffer& buffer) const = 0;

  // `offset` is for a pointer into shared memory.
  virtual void pass(cl::Kernel& kernel, cl_uint index, std::uint64_t offset) const = 0;
};

// None for a plain buffer. Throws Unsupported if the device has no such memory.
std::unique_ptr<Mirror> mirror_for(const Device& device, const Argument& argument);

}  // namespace clgauge::replay
