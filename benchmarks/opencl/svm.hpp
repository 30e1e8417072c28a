// Coarse-grained shared virtual memory, which every device with SVM has.
#pragma once

#include <algorithm>
#include <memory>

#include "opencl/allocation.hpp"
#include "opencl/device.hpp"
#include "opencl/device_query.hpp"
#include "opencl/later_calls.hpp"
#include "support/reference.hpp"

namespace clgauge {

// Copies of this object share the memory.
class SvmMemory {
 public:
  // Throws Unsupported if the device has no such memory.
  SvmMemory(const Device& device, std::size_t bytes) : queue_(device.queue()), bytes_(bytes) {
    require_passage("clSVMAlloc");
    if (query<cl_device_svm_capabilities>(device.info().handle, CL_DEVICE_SVM_CAPABILITIES).value_or(0) == 0)
      throw Unsupported("the device has no shared virtual memory");
    require_allocation(device.info(), bytes);
    const cl::Context& context = device.context();
    void* const start = LATER_CALL(clSVMAlloc)(context(), CL_MEM_READ_WRITE, bytes, 0);
    if (start == nullptr) throw Failure("clSVMAlloc gave no {} bytes", bytes);
    start_.reset(start, [context, queue = queue_, release = LATER_CALL(clSVMFree)](void* memory) {
      drain(queue);  // unlike a buffer, it is freed at once
      release(context(), memory);
    });
  }

  [[nodiscard]] void* start() const { return start_.get(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void pass_to(const cl::Kernel& kernel, cl_uint index, std::size_t offset = 0) const {
    check_status(
        LATER_CALL(clSetKernelArgSVMPointer)(kernel(), index, static_cast<std::byte*>(start()) + offset),
        "clSetKernelArgSVMPointer");
  }

  // The host may touch the memory only within `use`.
  void while_mapped(const std::function<void()>& use) const {
    check_status(LATER_CALL(clEnqueueSVMMap)(queue_(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, start(), bytes_,
                                             0, nullptr, nullptr),
                 "clEnqueueSVMMap");
    use();
    check_status(LATER_CALL(clEnqueueSVMUnmap)(queue_(), start(), 0, nullptr, nullptr), "clEnqueueSVMUnmap");
    queue_.finish();
  }

 protected:
  cl::CommandQueue queue_;

 private:
  std::size_t bytes_;
  std::shared_ptr<void> start_;
};

class SvmWords : public SvmMemory {
 public:
  SvmWords(const Device& device, std::size_t size) : SvmMemory(device, size * sizeof(cl_uint)) {}

  [[nodiscard]] cl_uint* data() const { return static_cast<cl_uint*>(start()); }

  static constexpr const char* copy_call = "clEnqueueSVMMemcpy";

  // As many words as this array has, between any two pointers. It does not block.
  void enqueue_copy(cl_uint* target, const cl_uint* source) const {
    check_status(copy_(queue_(), CL_FALSE, target, source, bytes(), 0, nullptr, nullptr), copy_call);
  }

  void poison() const {
    while_mapped([&] { poison_values(words()); });
  }

  [[nodiscard]] std::vector<cl_uint> read() const {
    std::vector<cl_uint> copy(words().size());
    while_mapped([&] { std::ranges::copy(words(), copy.begin()); });
    return copy;
  }

 private:
  [[nodiscard]] std::span<cl_uint> words() const { return {data(), bytes() / sizeof(cl_uint)}; }

  decltype(clEnqueueSVMMemcpy)* copy_ = LATER_CALL(clEnqueueSVMMemcpy);
};

}  // namespace clgauge
