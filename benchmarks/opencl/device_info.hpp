// What we know of a device before using it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opencl/opencl.hpp"

namespace clgauge {

// The class of device that kernels and default sizes are shaped for.
enum class Shape { gpu, cpu };

struct DeviceInfo {
  cl::Device handle;
  std::string name, id, type;
  std::string selector;  // the --device that picks it again
  std::string platform_name, platform_version, driver_version;
  std::string version;  // of OpenCL, such as 1.2
  std::string extensions;
  Shape shape = Shape::gpu;
  bool is_shared = false;  // with other processes of bench, which take turns
  std::uint64_t compute_units = 1, clock_mhz = 0, timer_resolution_ns = 0;
  std::uint64_t memory_bytes = 0, max_allocation_bytes = 0;
  std::uint64_t cache_bytes = 0;  // an upper bound on the last-level cache
  bool shares_host_memory = false;
  bool takes_spirv = false, takes_uneven_groups = false;

  [[nodiscard]] bool has(std::string_view extension) const;

  // Throws Unsupported, which skips the row.
  void require(std::string_view extension) const;

  template <typename T>
  [[nodiscard]] T by_shape(T gpu, T cpu) const {
    return shape == Shape::gpu ? gpu : cpu;
  }
};

DeviceInfo inspect(const cl::Device& device);

// The size of the processor's largest cache.
std::uint64_t host_cache_bytes();

// A cache still serves a part of data that is a little larger than itself.
constexpr std::uint64_t overflowing(std::uint64_t cache_bytes) { return 2 * cache_bytes; }

}  // namespace clgauge
