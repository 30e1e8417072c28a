// An array in the device's memory by cl_intel_unified_shared_memory, with the same uses as SvmWords.
#pragma once

#include <memory>

#include "opencl/allocation.hpp"
#include "opencl/device.hpp"
#include "opencl/extension_call.hpp"
#include "support/reference.hpp"

namespace clgauge {

class UsmWords {
 public:
  // Throws Unsupported if the device has no such memory.
  UsmWords(const Device& device, std::size_t size)
      : info_(&device.info()), queue_(device.queue()), size_(size) {
    const ExtensionCall<void*(cl_context, cl_device_id, const cl_ulong*, std::size_t, cl_uint, cl_int*)>
        allocate(*info_, extension, "clDeviceMemAllocINTEL");
    const ExtensionCall<cl_int(cl_context, void*)> release(*info_, extension, "clMemBlockingFreeINTEL");
    require_allocation(*info_, bytes());
    const cl::Context& context = device.context();
    words_.reset(static_cast<cl_uint*>(allocate.create(context(), info_->handle(), nullptr, bytes(), 0U)),
                 [context, release](cl_uint* words) { release.unchecked(context(), words); });
  }

  [[nodiscard]] cl_uint* data() const { return words_.get(); }

  void pass_to(const cl::Kernel& kernel, cl_uint index) const {
    const ExtensionCall<cl_int(cl_kernel, cl_uint, const void*)> set(*info_, extension,
                                                                     "clSetKernelArgMemPointerINTEL");
    set(kernel(), index, data());
  }

  static constexpr const char* copy_call = "clEnqueueMemcpyINTEL";

  // As many words as this array has, between any two pointers. It does not block.
  void enqueue_copy(cl_uint* target, const cl_uint* source) const {
    copy_(queue_(), CL_FALSE, target, source, bytes(), 0, nullptr, nullptr);
  }

  void poison() const {
    const ExtensionCall<cl_int(cl_command_queue, void*, const void*, std::size_t, std::size_t, cl_uint,
                               const cl_event*, cl_event*)>
        fill(*info_, extension, "clEnqueueMemFillINTEL");
    fill(queue_(), data(), &poison_byte, 1, bytes(), 0, nullptr, nullptr);
    queue_.finish();
  }

  [[nodiscard]] std::vector<cl_uint> read() const {
    std::vector<cl_uint> copy(size_);
    copy_(queue_(), CL_TRUE, copy.data(), data(), bytes(), 0, nullptr, nullptr);
    return copy;
  }

 private:
  static constexpr const char* extension = "cl_intel_unified_shared_memory";

  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(cl_uint); }

  const DeviceInfo* info_;
  cl::CommandQueue queue_;
  std::size_t size_;
  std::shared_ptr<cl_uint> words_;
  ExtensionCall<cl_int(cl_command_queue, cl_bool, void*, const void*, std::size_t, cl_uint, const cl_event*,
                       cl_event*)>
      copy_{*info_, extension, copy_call};
};

}  // namespace clgauge
