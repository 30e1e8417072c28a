#include "replay/mirror.hpp"

#include "opencl/images.hpp"
#include "opencl/svm.hpp"

namespace clgauge::replay {
namespace {

class ImageMirror : public Mirror {
 public:
  ImageMirror(const Device& device, const Argument& argument)
      : queue_(device.queue()), shape_(argument.image) {
    require_images(device.info());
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
      : queue_(device.queue()), memory_(device, argument.bytes()) {}

  void copy_from(const cl::Buffer& buffer) const override {
    memory_.while_mapped(
        [&] { queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, memory_.bytes(), memory_.start()); });
  }

  void copy_to(const cl::Buffer& buffer) const override {
    memory_.while_mapped(
        [&] { queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, memory_.bytes(), memory_.start()); });
  }

  void pass(cl::Kernel& kernel, cl_uint index, std::uint64_t offset) const override {
    memory_.pass_to(kernel, index, offset);
  }

 private:
  cl::CommandQueue queue_;
  SvmMemory memory_;
};

}  // namespace

std::unique_ptr<Mirror> mirror_for(const Device& device, const Argument& argument) {
  if (argument.kind == Argument::Kind::image) return std::make_unique<ImageMirror>(device, argument);
  if (argument.kind == Argument::Kind::svm) return std::make_unique<SvmMirror>(device, argument);
  return nullptr;
}

}  // namespace clgauge::replay
