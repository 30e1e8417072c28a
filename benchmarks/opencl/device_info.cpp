#include "opencl/device_info.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <cstring>

#include "opencl/device_id.hpp"
#include "opencl/device_query.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t assumed_cache_bytes = 128 << 20;

// Drivers pad names with spaces and NULs, and nothing says that the rest is fit for a terminal.
std::string cleaned(const std::string& text) {
  return boost::trim_copy(printable(text.substr(0, text.find('\0'))));
}

// AMD's name for a device is its instruction set, which several cards share.
std::string model_of(const cl::Device& device) {
  constexpr cl_device_info amd_board_name = 0x4038;
  const std::string name = cleaned(device.getInfo<CL_DEVICE_NAME>());
  const std::string board = cleaned(query_string(device, amd_board_name));
  return board.empty() || board == name ? name : fmt::format("{} ({})", name, board);
}

// Older devices can take SPIR-V through an extension, but not through the call that we use.
bool takes_spirv(const DeviceInfo& info) {
  const auto languages = query<std::array<char, 1024>>(info.handle, CL_DEVICE_IL_VERSION);
  return info.version >= "2.1" && languages && std::strstr(languages->data(), "SPIR-V") != nullptr;
}

}  // namespace

bool DeviceInfo::has(std::string_view extension) const {
  return (" " + extensions + " ").contains(fmt::format(" {} ", extension));
}

void DeviceInfo::require(std::string_view extension) const {
  if (!has(extension)) throw Unsupported("the device lacks {}", extension);
}

std::uint64_t host_cache_bytes() {
  std::uint64_t largest = 0;
  for (const auto& cache : benchmark::CPUInfo::Get().caches) {
    largest = std::max(largest, static_cast<std::uint64_t>(cache.size));
  }
  return largest != 0 ? largest : assumed_cache_bytes;
}

// NVIDIA reports 4 MiB for a 50 MiB cache, so a GPU's own figure can only raise what we assume.
// A GPU with little memory has a small cache too.
std::uint64_t gpu_cache_bytes(const cl::Device& device, std::uint64_t memory_bytes) {
  return std::max<std::uint64_t>(std::min(assumed_cache_bytes, memory_bytes / 32),
                                 device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>());
}

DeviceInfo inspect(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const bool is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;

  DeviceInfo info;
  info.handle = device;
  info.name = model_of(device);
  info.type = is_cpu ? "cpu" : (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu" : "accelerator";
  info.id = id_of(info);
  info.platform_name = cleaned(platform.getInfo<CL_PLATFORM_NAME>());
  info.platform_version = cleaned(platform.getInfo<CL_PLATFORM_VERSION>());
  info.driver_version = cleaned(device.getInfo<CL_DRIVER_VERSION>());
  info.version = device.getInfo<CL_DEVICE_VERSION>().substr(std::string_view("OpenCL ").size(), 3);
  info.extensions = cleaned(device.getInfo<CL_DEVICE_EXTENSIONS>());
  info.shape = is_cpu ? Shape::cpu : Shape::gpu;
  info.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  info.clock_mhz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
  info.timer_resolution_ns = device.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>();
  info.memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  info.max_allocation_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  info.cache_bytes = is_cpu ? host_cache_bytes() : gpu_cache_bytes(device, info.memory_bytes);
  info.shares_host_memory = is_cpu || query<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
  info.takes_spirv = takes_spirv(info);
  info.takes_uneven_groups = info.version.starts_with("2.") ||
                             query<cl_bool>(device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == CL_TRUE;
  return info;
}

}  // namespace clgauge
