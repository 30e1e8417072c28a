#include "replay/mirror.hpp"

#include "opencl/later_calls.hpp"

namespace clgauge::replay {
namespace {

class ImageMirror : public Mirror {
 public:
  ImageMirror(const Device& device, const Argument& argument)
      : queue_(device.queue()), shape_(argument.image) {
    if (device.info().handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) {
      throw Unsupported("the device has no images");
    }
    cl_image_desc description = shape_.description();
    if (shape_.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) store_ = device.buffer(argument.bytes());
    description.buffer = store_();
    cl_int status = CL_SUCCESS;
    image_ =
        clCreateImage(device.context()(), CL_MEM_READ_WRITE, &shape_.format, &description, nullptr, &status);
    if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED || status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        status == CL_INVALID_IMAGE_SIZE) {
      throw Unsupported("the device has no {}", shape_.text());
    }
    check_status(status, "clCreateImage");
  }

  void copy_from(const cl::Buffer& buffer) const override {
    check_status(clEnqueueCopyBufferToImage(queue_(), buffer(), image_(), 0, origin_.data(),
                                            shape_.region.data(), 0, nullptr, nullptr),
                 "clEnqueueCopyBufferToImage");
    queue_.finish();
  }

  void copy_to(const cl::Buffer& buffer) const override {
    check_status(clEnqueueCopyImageToBuffer(queue_(), image_(), buffer(), origin_.data(),
                                            shape_.region.data(), 0, 0, nullptr, nullptr),
                 "clEnqueueCopyImageToBuffer");
    queue_.finish();
  }

  void pass(cl::Kernel& kernel, cl_uint index, std::uint64_t /*offset*/) const override {
    kernel.setArg(index, image_);
  }

 private:
  cl::CommandQueue queue_;
  ImageShape shape_;
  std::array<std::size_t, 3> origin_{};
  cl::Buffer store_;
  cl::Memory image_;
};

class SvmMirror : public Mirror {
 public:
  SvmMirror(const Device& device, const Argument& argument)
      : context_(device.context()), queue_(device.queue()), bytes_(argument.bytes()) {
    cl_device_svm_capabilities capabilities = 0;
    clGetDeviceInfo(device.info().handle(), CL_DEVICE_SVM_CAPABILITIES, sizeof(capabilities), &capabilities,
                    nullptr);
    if (capabilities == 0) throw Unsupported("the device has no shared virtual memory");
    memory_ = static_cast<std::byte*>(LATER_CALL(clSVMAlloc)(context_(), CL_MEM_READ_WRITE, bytes_, 0));
    if (memory_ == nullptr) throw Failure("clSVMAlloc gave no {} bytes", bytes_);
  }

  ~SvmMirror() override {
    drain(queue_);
    free_(context_(), memory_);
  }

  SvmMirror(const SvmMirror&) = delete;
  SvmMirror& operator=(const SvmMirror&) = delete;

  void copy_from(const cl::Buffer& buffer) const override {
    while_mapped([&] { queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes_, memory_); });
  }

  void copy_to(const cl::Buffer& buffer) const override {
    while_mapped([&] { queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes_, memory_); });
  }

  void pass(cl::Kernel& kernel, cl_uint index, std::uint64_t offset) const override {
    check_status(LATER_CALL(clSetKernelArgSVMPointer)(kernel(), index, memory_ + offset),
                 "clSetKernelArgSVMPointer");
  }

 private:
  void while_mapped(const std::function<void()>& use) const {
    check_status(LATER_CALL(clEnqueueSVMMap)(queue_(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, memory_, bytes_,
                                             0, nullptr, nullptr),
                 "clEnqueueSVMMap");
    use();
    check_status(LATER_CALL(clEnqueueSVMUnmap)(queue_(), memory_, 0, nullptr, nullptr), "clEnqueueSVMUnmap");
    queue_.finish();
  }

  cl::Context context_;
  cl::CommandQueue queue_;
  std::size_t bytes_;
  decltype(&clSVMFree) free_ = LATER_CALL(clSVMFree);
  std::byte* memory_ = nullptr;
};

}  // namespace

std::unique_ptr<Mirror> mirror_for(const Device& device, const Argument& argument) {
  if (argument.kind == Argument::Kind::image) return std::make_unique<ImageMirror>(device, argument);
  if (argument.kind == Argument::Kind::svm) return std::make_unique<SvmMirror>(device, argument);
  return nullptr;
}

}  // namespace clgauge::replay
