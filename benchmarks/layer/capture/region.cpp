#include "layer/capture/region.hpp"

#include <algorithm>

#include "layer/capture/owned.hpp"

namespace clgauge::layer::capture {
namespace {

constexpr std::size_t origin[3] = {};

replay::ImageShape shape_of(cl_mem image, cl_mem_object_type type) {
  const auto size = [&](cl_image_info name) { return query_value<size_t>(real.clGetImageInfo, image, name); };
  replay::ImageShape shape = {type,
                              query_value<cl_image_format>(real.clGetImageInfo, image, CL_IMAGE_FORMAT)};
  shape.region[0] = size(CL_IMAGE_WIDTH);
  if (!shape.kind().starts_with("image1d")) shape.region[1] = size(CL_IMAGE_HEIGHT);
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) shape.region[1] = size(CL_IMAGE_ARRAY_SIZE);
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) shape.region[2] = size(CL_IMAGE_ARRAY_SIZE);
  if (type == CL_MEM_OBJECT_IMAGE3D) shape.region[2] = size(CL_IMAGE_DEPTH);
  if (size(CL_IMAGE_ELEMENT_SIZE) != shape.numbers_in_pixel() * shape.number_type().size) {
    throw Refusal("the driver pads the pixels of its {}", shape.text());
  }
  return shape;
}

cl_context context_of(cl_command_queue queue) {
  return query_value<cl_context>(real.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
}

auto new_buffer(cl_command_queue queue, std::size_t size) {
  return make<&Table::clCreateBuffer, &Table::clReleaseMemObject>("clCreateBuffer", context_of(queue),
                                                                  CL_MEM_READ_WRITE, size, nullptr);
}

}  // namespace

Region Region::of_object(cl_mem memory) {
  const auto type = query_value<cl_mem_object_type>(real.clGetMemObjectInfo, memory, CL_MEM_TYPE);
  if (type == CL_MEM_OBJECT_PIPE) throw Refusal("it takes a pipe");
  if (type == 0) throw Refusal("it takes an object of a vendor's extension");
  if (type != CL_MEM_OBJECT_BUFFER) {
    const replay::ImageShape shape = shape_of(memory, type);
    return {.memory = memory,
            .size = shape.pixels() * shape.numbers_in_pixel() * shape.number_type().size,
            .image = shape};
  }
  auto* const parent = query_value<cl_mem>(real.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  return {
      .memory = parent != nullptr ? parent : memory,
      .offset = parent != nullptr ? query_value<size_t>(real.clGetMemObjectInfo, memory, CL_MEM_OFFSET) : 0,
      .size = query_value<size_t>(real.clGetMemObjectInfo, memory, CL_MEM_SIZE)};
}

bool Region::overlaps(const Region& other) const {
  return memory == other.memory && svm == other.svm && offset < other.offset + other.size &&
         other.offset < offset + size;
}

std::string Region::read(cl_command_queue queue) const {
  std::string bytes(size, '\0');
  if (svm != nullptr) {
    require(real.clEnqueueSVMMemcpy(queue, CL_TRUE, bytes.data(), svm, size, 0, nullptr, nullptr),
            "clEnqueueSVMMemcpy");
    return bytes;
  }
  const auto flags = query_value<cl_mem_flags>(real.clGetMemObjectInfo, memory, CL_MEM_FLAGS);
  if ((flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
    const auto copy = new_buffer(queue, size);
    require(image ? real.clEnqueueCopyImageToBuffer(queue, memory, copy.get(), origin, image->region.data(),
                                                    0, 0, nullptr, nullptr)
                  : real.clEnqueueCopyBuffer(queue, memory, copy.get(), offset, 0, size, 0, nullptr, nullptr),
            "a copy");
    return Region{.memory = copy.get(), .size = size}.read(queue);
  }
  require(image ? real.clEnqueueReadImage(queue, memory, CL_TRUE, origin, image->region.data(), 0, 0,
                                          bytes.data(), 0, nullptr, nullptr)
                : real.clEnqueueReadBuffer(queue, memory, CL_TRUE, offset, size, bytes.data(), 0, nullptr,
                                           nullptr),
          "a read");
  return bytes;
}

Region Region::twin(cl_command_queue queue, const std::string& content) const {
  Region twin = {.size = size, .image = image};
  auto* const context = context_of(queue);
  if (svm != nullptr) {
    twin.svm = static_cast<char*>(real.clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0));
    if (twin.svm == nullptr) throw Refusal("clSVMAlloc failed");
    twin.owned_parts.emplace_back(twin.svm, [context](void* start) { real.clSVMFree(context, start); });
    require(real.clEnqueueSVMMemcpy(queue, CL_TRUE, twin.svm, content.data(), size, 0, nullptr, nullptr),
            "clEnqueueSVMMemcpy");
    return twin;
  }
  if (!image || image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    twin.memory = static_cast<cl_mem>(twin.owned_parts.emplace_back(new_buffer(queue, size)).get());
  }
  if (image) {
    cl_image_desc description = image->description();
    description.buffer = twin.memory;
    twin.memory = static_cast<cl_mem>(
        twin.owned_parts
            .emplace_back(make<&Table::clCreateImage, &Table::clReleaseMemObject>(
                "clCreateImage", context, CL_MEM_READ_WRITE, &image->format, &description, nullptr))
            .get());
  }
  require(image ? real.clEnqueueWriteImage(queue, twin.memory, CL_TRUE, origin, image->region.data(), 0, 0,
                                           content.data(), 0, nullptr, nullptr)
                : real.clEnqueueWriteBuffer(queue, twin.memory, CL_TRUE, 0, size, content.data(), 0, nullptr,
                                            nullptr),
          "a write");
  return twin;
}

void Region::pass(cl_kernel kernel, cl_uint index, std::size_t part_offset, std::size_t part_size) {
  if (svm != nullptr)
    return require(real.clSetKernelArgSVMPointer(kernel, index, svm + part_offset),
                   "clSetKernelArgSVMPointer");
  void* part = memory;
  if (part_size != size) {
    const cl_buffer_region stretch = {part_offset, part_size};
    part = owned_parts
               .emplace_back(make<&Table::clCreateSubBuffer, &Table::clReleaseMemObject>(
                   "clCreateSubBuffer", memory, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &stretch))
               .get();
  }
  require(real.clSetKernelArg(kernel, index, sizeof(part), &part), "clSetKernelArg");
}

}  // namespace clgauge::layer::capture
