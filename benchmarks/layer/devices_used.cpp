#include "layer/devices_used.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "layer/tallies.hpp"

namespace clgauge::layer {
namespace {

using intercept::real;
using intercept::Table;

Table unnoted;
auto& platforms_by_library = *new std::map<std::string, std::vector<cl_platform_id>>;

std::vector<cl_device_id> devices_on(const std::vector<cl_platform_id>& platforms) {
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    cl_uint count = 0;
    if (real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    devices.resize(devices.size() + count);
    real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data() + devices.size() - count,
                        nullptr);
  }
  return devices;
}

cl_device_id whole_device(cl_device_id device) {
  auto* const parent =
      intercept::query_value<cl_device_id>(real.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE);
  return parent != nullptr ? whole_device(parent) : device;
}

// As its index among its driver's devices, and that driver's library.
void note_device(cl_device_id device) {
  auto* const platform =
      intercept::query_value<cl_platform_id>(real.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  for (const auto& [library, platforms] : platforms_by_library) {
    if (!std::ranges::contains(platforms, platform)) continue;
    const auto devices = devices_on(platforms);
    const auto found = std::ranges::find(devices, whole_device(device));
    if (found != devices.end())
      tally("device", std::to_string(found - devices.begin()) + " " + library).add(0);
  }
}

template <auto Entry, class Properties>
cl_command_queue create_queue(cl_context context, cl_device_id device, Properties properties,
                              cl_int* status) {
  cl_command_queue queue = (unnoted.*Entry)(context, device, properties, status);
  static thread_local cl_device_id latest = nullptr;
  if (queue != nullptr && std::exchange(latest, device) != device) note_device(device);
  return queue;
}

}  // namespace

void note_driver(const std::string& library, intercept::Driver driver) {
  platforms_by_library[library] = intercept::platforms_of(driver);
}

void note_devices(Table& table) {
  unnoted = table;
  table.clCreateCommandQueue = create_queue<&Table::clCreateCommandQueue>;
  table.clCreateCommandQueueWithProperties = create_queue<&Table::clCreateCommandQueueWithProperties>;
}

}  // namespace clgauge::layer
