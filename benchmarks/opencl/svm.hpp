// An array in coarse-grained shared virtual memory, which every device with SVM has.
#pragma once

#include <memory>

#include "opencl/allocation.hpp"
#include "opencl/device.hpp"
#include "opencl/later_calls.hpp"
#include "support/reference.hpp"

namespace clgauge {

class SvmWords {
 public:
  // Throws Unsupported if the device has no such memory.
  SvmWords(const Device& device, std::size_t size) : queue_(device.queue()), size_(size) {
    cl_device_svm_capabilities capabilities = 0;  // stays so on OpenCL 1.2, where the query fails
    clGetDeviceInfo(device.info().handle(), CL_DEVICE_SVM_CAPABILITIES, sizeof(capabilities), &capabilities,
                    nullptr);
    if (capabilities == 0) throw Unsupported("the device has no shared virtual memory");
    require_allocation(device.info(), bytes());
    const cl::Context& context = device.context();
    words_.reset(static_cast<cl_uint*>(LATER_CALL(clSVMAlloc)(context(), CL_MEM_READ_WRITE, bytes(), 0)),
                 [context, release = LATER_CALL(clSVMFree)](cl_uint* words) { release(context(), words); });
    if (!words_) throw Failure("clSVMAlloc gave no memory");
  }

  [[nodiscard]] cl_uint* data() const { return words_.get(); }

  void pass_to(const cl::Kernel& kernel, cl_uint index) const {
    check_status(LATER_CALL(clSetKernelArgSVMPointer)(kernel(), index, data()), "clSetKernelArgSVMPointer");
  }

  static constexpr const char* copy_call = "clEnqueueSVMMemcpy";

  // As many words as this array has, between any two pointers. It does not block.
  void enqueue_copy(cl_uint* target, const cl_uint* source) const {
    check_status(copy_(queue_(), CL_FALSE, target, source, bytes(), 0, nullptr, nullptr), copy_call);
  }

  void poison() const { while_mapped(poison_values<cl_uint>); }

  [[nodiscard]] std::vector<cl_uint> read() const {
    std::vector<cl_uint> copy;
    while_mapped([&](std::span<cl_uint> words) { copy.assign(words.begin(), words.end()); });
    return copy;
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(cl_uint); }

  void while_mapped(const std::function<void(std::span<cl_uint>)>& use) const {
    check_status(LATER_CALL(clEnqueueSVMMap)(queue_(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, data(), bytes(),
                                             0, nullptr, nullptr),
                 "clEnqueueSVMMap");
    use({data(), size_});
    check_status(LATER_CALL(clEnqueueSVMUnmap)(queue_(), data(), 0, nullptr, nullptr), "clEnqueueSVMUnmap");
    queue_.finish();
  }

  cl::CommandQueue queue_;
  std::size_t size_;
  std::shared_ptr<cl_uint> words_;
  decltype(clEnqueueSVMMemcpy)* copy_ = LATER_CALL(clEnqueueSVMMemcpy);
};

}  // namespace clgauge
