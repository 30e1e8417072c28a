#include "opencl/drivers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "opencl/driver_hints.hpp"
#include "platform/os.hpp"
#include "support/errors.hpp"
#include "support/stopwatch.hpp"

namespace clgauge {
namespace fs = std::filesystem;
namespace {

std::vector<cl::Device> devices_of(const cl::Platform& platform) {
  std::vector<cl::Device> devices;
  try {
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  } catch (const cl::Error&) {
    return {};  // failed_drivers() names it
  }
  return devices;
}

// Repeats the loader's steps, and throws at the first that fails.
void probe(const std::string& library) {
  using Lookup = void*(CL_API_CALL*)(const char*);
  const auto lookup = reinterpret_cast<Lookup>(os::load_symbol(library, "clGetExtensionFunctionAddress"));
  const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(lookup("clIcdGetPlatformIDsKHR"));
  if (list == nullptr) throw Failure("it is no installable OpenCL driver");

  cl_platform_id first = nullptr;
  if (list(1, &first, nullptr) != CL_SUCCESS || first == nullptr) {
    throw Failure("it offers no platform; {}", hint_for_driver(library));
  }
  const auto& loaded = platforms().all;
  const auto platform = std::ranges::find_if(loaded, [&](const auto& p) { return p() == first; });
  if (platform == loaded.end()) throw Failure("the ICD loader passed it over");
  if (devices_of(*platform).empty()) throw Failure("it finds no device; {}", hint_for_driver(library));
}

}  // namespace

const Platforms& platforms() {
  static const Platforms found = [] {
    const Stopwatch query;
    cl_uint available = 0;
    const cl_int status = clGetPlatformIDs(0, nullptr, &available);
    Platforms result{.all = {}, .first_query_ns = query.nanoseconds()};
    if (status == CL_SUCCESS && available != 0) cl::Platform::get(&result.all);
    return result;
  }();
  return found;
}

std::vector<DeviceInfo> all_devices() {
  std::vector<DeviceInfo> devices;
  for (const auto& platform : platforms().all) {
    for (const auto& device : devices_of(platform)) devices.push_back(inspect(device));
  }
  return devices;
}

std::vector<std::string> failed_drivers() {
  std::vector<std::string> failures;
  for (const auto& library : os::registered_drivers()) {
    try {
      probe(library);
    } catch (const std::runtime_error& error) {
      failures.push_back(fmt::format("driver {} failed to load: {}", library, error.what()));
    }
  }
  return failures;
}

fs::path driver_library(const DeviceInfo& device) {
  // Under cl_khr_icd, every object starts with its driver's table of functions; entry 1 is clGetPlatformInfo.
  const cl::Platform platform(device.handle.getInfo<CL_DEVICE_PLATFORM>());
  if (!platform.getInfo<CL_PLATFORM_EXTENSIONS>().contains("cl_khr_icd")) {
    return os::library_holding(os::loaded_symbol("clGetPlatformInfo"));
  }
  return os::library_holding((*reinterpret_cast<void* const* const*>(platform()))[1]);
}

}  // namespace clgauge
