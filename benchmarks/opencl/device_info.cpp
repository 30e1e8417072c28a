#include "opencl/device_info.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <cstring>
#include <optional>

#include "platform/os.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

// NVIDIA reports 4 MiB for a 50 MiB cache, so a GPU's own figure can only raise this.
constexpr std::uint64_t assumed_gpu_cache_bytes = 128 << 20;

// Drivers pad names with spaces and NULs, and nothing says that the rest is fit for a terminal.
std::string cleaned(const std::string& text) {
  return boost::trim_copy(printable(text.substr(0, text.find('\0'))));
}

// For queries that a device may not know.
template <typename T>
std::optional<T> query(const cl::Device& device, cl_device_info name) {
  T value{};
  if (clGetDeviceInfo(device(), name, sizeof(value), &value, nullptr) != CL_SUCCESS) return std::nullopt;
  return value;
}

std::string pci_address(cl_uint domain, cl_uint bus, cl_uint slot, cl_uint function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function);
}

std::string id_of(const DeviceInfo& info) {
  if (info.type == "cpu") return os::machine().processor;
  if (const auto uuid = query<std::array<cl_uchar, CL_UUID_SIZE_KHR>>(info.handle, CL_DEVICE_UUID_KHR)) {
    const auto part = [&](int from, int to) { return fmt::join(uuid->data() + from, uuid->data() + to, ""); };
    return fmt::format("{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 6), part(6, 8), part(8, 10),
                       part(10, 16));
  }
  if (const auto pci = query<std::array<cl_uint, 4>>(info.handle, CL_DEVICE_PCI_BUS_INFO_KHR)) {
    return pci_address((*pci)[0], (*pci)[1], (*pci)[2], (*pci)[3]);
  }
  // cl_amd_device_attribute_query: a 24-byte topology record that ends in bus, device and function.
  constexpr cl_device_info amd_topology = 0x4037;
  if (const auto topology = query<std::array<cl_uchar, 24>>(info.handle, amd_topology)) {
    return pci_address(0, (*topology)[21], (*topology)[22], (*topology)[23]);
  }
  return info.name;
}

// Older devices can take SPIR-V through an extension, but not through the call that we use.
bool takes_spirv(const DeviceInfo& info) {
  const auto languages = query<std::array<char, 1024>>(info.handle, CL_DEVICE_IL_VERSION);
  return info.version >= "2.1" && languages && std::strstr(languages->data(), "SPIR-V") != nullptr;
}

}  // namespace

bool DeviceInfo::has(std::string_view extension) const {
  return (" " + extensions + " ").find(fmt::format(" {} ", extension)) != std::string::npos;
}

void DeviceInfo::require(std::string_view extension) const {
  if (!has(extension)) throw Unsupported("the device lacks {}", extension);
}

std::uint64_t host_cache_bytes() {
  std::uint64_t largest = 0;
  for (const auto& cache : benchmark::CPUInfo::Get().caches) {
    largest = std::max(largest, static_cast<std::uint64_t>(cache.size));
  }
  return largest != 0 ? largest : assumed_gpu_cache_bytes;
}

DeviceInfo inspect(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const bool is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;

  DeviceInfo info;
  info.handle = device;
  info.name = cleaned(device.getInfo<CL_DEVICE_NAME>());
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
  info.cache_bytes = is_cpu ? host_cache_bytes()
                            : std::max<std::uint64_t>(assumed_gpu_cache_bytes,
                                                      device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>());
  info.shares_host_memory = is_cpu || query<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
  info.takes_spirv = takes_spirv(info);
  info.takes_uneven_groups = info.version.starts_with("2.") ||
                             query<cl_bool>(device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == CL_TRUE;
  return info;
}

}  // namespace clgauge
