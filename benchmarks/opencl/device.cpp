#include "opencl/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "opencl/allocation.hpp"
#include "opencl/extension_call.hpp"
#include "opencl/programs.hpp"
#include "platform/os.hpp"
#include "support/chunks.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge {
namespace {

double require_fit(std::uint64_t bytes, std::uint64_t capacity, const char* owner) {
  // The driver and the system need the rest.
  if (bytes > capacity / 8 * 7) {
    throw Unsupported("needs {} of the {}'s {} of memory", format_bytes(bytes), owner,
                      format_bytes(capacity));
  }
  return static_cast<double>(bytes) / static_cast<double>(capacity);
}

void CL_CALLBACK print_for_kernel(const char* text, std::size_t length, std::size_t /*complete*/,
                                  void* /*data*/) {
  std::fwrite(text, 1, length, stdout);
  std::fflush(stdout);
}

cl::Context context_of(const DeviceInfo& device) {
  if (!device.has("cl_arm_printf")) return {device.handle};
  // Without a callback, Mali discards what kernels print.
  const std::array<cl_context_properties, 3> properties = {
      CL_PRINTF_CALLBACK_ARM, reinterpret_cast<cl_context_properties>(&print_for_kernel), 0};
  return {device.handle, properties.data()};
}

}  // namespace

PinnedMemory::PinnedMemory(const cl::CommandQueue& queue, std::size_t bytes)
    : queue_(queue),
      buffer_(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes),
      mapped_(queue.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)) {}

PinnedMemory::~PinnedMemory() {
  clEnqueueUnmapMemObject(queue_(), buffer_(), mapped_, 0, nullptr, nullptr);
  drain(queue_);
}

Device::Device(DeviceInfo info)
    : info_(std::move(info)),
      context_(context_of(info_)),
      plain_queue_(context_, info_.handle),
      profiling_queue_(context_, info_.handle, CL_QUEUE_PROFILING_ENABLE),
      staging_(plain_queue_, chunk_bytes * worker_count()) {}

cl::CommandQueue Device::extra_queue(cl_command_queue_properties properties) {
  has_had_extra_queue_ = true;
  return {context_, info_.handle, properties};
}

std::string Device::shape_options(unsigned width) const {
  return fmt::format("-DWIDTH={} -DCPU_SHAPE={}", width, info_.by_shape(0, 1));
}

cl::Kernel Device::kernel(const std::string& file, const std::string& name, const std::string& options) {
  return kernel_from_source(kernel_source(file), name, options);
}

cl::Kernel Device::kernel_from_source(const std::string& source, const std::string& name,
                                      const std::string& options) {
  const std::string key = options + "\n" + source;
  programs_.insert(earlier_programs_.extract(key));
  cl::Program& program = programs_[key];
  if (program() == nullptr) program = build_source(context_, source, options);
  return {program, name.c_str()};
}

void Device::begin_row() { earlier_programs_.merge(programs_); }

cl::Buffer Device::buffer(std::uint64_t bytes, cl_mem_flags flags) const {
  require_allocation(info_, bytes);
  return {context_, flags, static_cast<std::size_t>(bytes)};
}

cl::Buffer Device::host_buffer(std::size_t bytes) const {
  if (!info_.has("cl_nv_create_buffer")) return buffer(bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);

  // NVIDIA keeps such a buffer on the device and copies it at each map, unless asked through its extension.
  constexpr cl_bitfield location_host = 1;
  const ExtensionCall<cl_mem(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*)> allocate(
      info_, "cl_nv_create_buffer", "clCreateBufferNV");
  return cl::Buffer(allocate.create(context_(), CL_MEM_READ_WRITE, location_host, bytes, nullptr));
}

std::size_t Device::group_limit(const cl::Kernel& kernel) const {
  return std::min(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(info_.handle),
                  info_.handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front());
}

double require_memory(const DeviceInfo& device, std::uint64_t bytes) {
  const double share = require_fit(bytes, device.memory_bytes, "device");
  return device.shares_host_memory ? std::max(share, require_host_memory(bytes)) : share;
}

double require_host_memory(std::uint64_t bytes) {
  return require_fit(bytes, os::machine().memory_bytes, "host");
}

}  // namespace clgauge
