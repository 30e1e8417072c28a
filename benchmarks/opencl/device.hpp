// A device in use: the context and queues that all rows share, and the running row's programs.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "opencl/device_info.hpp"

namespace clgauge {

enum class Clock { wall, device };

// Host memory that the driver allocated, and can copy to and from without staging.
class PinnedMemory {
 public:
  PinnedMemory(const cl::CommandQueue& queue, std::size_t bytes);
  ~PinnedMemory();
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  template <typename T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(mapped_);
  }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  void* mapped_;
};

class Device {
 public:
  explicit Device(DeviceInfo info);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const cl::Context& context() const { return context_; }

  // Profiling slows a launch, so each clock has its own queue.
  [[nodiscard]] const cl::CommandQueue& queue(Clock clock = Clock::wall) const {
    return clock == Clock::wall ? plain_queue_ : profiling_queue_;
  }

  // On NVIDIA a further queue slows its context for good, so the next row gets a new Device.
  cl::CommandQueue extra_queue(cl_command_queue_properties properties = 0);
  [[nodiscard]] bool has_had_extra_queue() const { return has_had_extra_queue_; }

  // The build options that give a kernel this device's shape, at this vector width.
  [[nodiscard]] std::string shape_options(unsigned width) const;

  // 16 bytes of ints for a GPU's work-item, and a cache line for a CPU's.
  [[nodiscard]] unsigned natural_width() const { return info_.by_shape(4U, 16U); }

  // A new kernel object from a file of kernels/. Its program is built unless it is still loaded.
  cl::Kernel kernel(const std::string& file, const std::string& name, const std::string& options = "");

  // The same, for code that the host has written.
  cl::Kernel kernel_from_source(const std::string& source, const std::string& name,
                                const std::string& options);

  // Each loaded program slows NVIDIA's commands, so a row is timed with only those that it asked for.
  void begin_row();
  void release_earlier_programs() { earlier_programs_.clear(); }

  // Throws Unsupported past the allocation limit.
  [[nodiscard]] cl::Buffer buffer(std::uint64_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const;

  // A small buffer that kernels write and the host maps, placed in the host's memory.
  [[nodiscard]] cl::Buffer host_buffer(std::size_t bytes) const;

  // The largest one-dimensional work-group that this kernel can have here.
  [[nodiscard]] std::size_t group_limit(const cl::Kernel& kernel) const;

  // Pinned memory through which data of any size streams to and from the device.
  [[nodiscard]] std::byte* staging() const { return staging_.as<std::byte>(); }

 private:
  DeviceInfo info_;
  cl::Context context_;
  cl::CommandQueue plain_queue_, profiling_queue_;
  PinnedMemory staging_;
  std::map<std::string, cl::Program> programs_, earlier_programs_;
  bool has_had_extra_queue_ = false;
};

// The share of the device's memory, or of the host's, that this much takes. Throws Unsupported if it would
// crowd it.
double require_memory(const DeviceInfo& device, std::uint64_t bytes);
double require_host_memory(std::uint64_t bytes);

}  // namespace clgauge
