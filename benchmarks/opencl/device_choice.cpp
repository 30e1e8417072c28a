#include "opencl/device_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <iterator>
#include <tuple>

#include "support/errors.hpp"

namespace clgauge {
namespace {

template <typename Predicate>
std::vector<DeviceInfo> matching(const Inventory& inventory, Predicate matches) {
  std::vector<DeviceInfo> found;
  std::ranges::copy_if(inventory.devices, std::back_inserter(found), matches);
  return found;
}

std::vector<DeviceInfo> of_type(const Inventory& inventory, const std::string& type) {
  return matching(inventory, [&](const DeviceInfo& device) { return boost::iequals(device.type, type); });
}

std::vector<DeviceInfo> with_id(const Inventory& inventory, const std::string& id) {
  return matching(inventory, [&](const DeviceInfo& device) { return boost::iequals(device.id, id); });
}

bool has_makers_driver(const DeviceInfo& device) {
  constexpr std::array third_parties = {"rusticl", "Clover", "clvk", "OpenCLOn12",
                                        "Portable Computing Language"};
  return !std::ranges::contains(third_parties, device.platform_name);
}

// A discrete device before an integrated one, then a GPU's own maker's driver, then the larger; of equals,
// the first. Compute units come last, since each vendor counts them its own way, and ROCm halves them on
// RDNA.
DeviceInfo best(const std::vector<DeviceInfo>& devices) {
  const auto rank = [](const DeviceInfo& device) {
    const bool is_discrete = !device.shares_host_memory;
    const std::uint64_t own_gibibytes = is_discrete ? (device.memory_bytes + (1 << 29)) >> 30 : 0;
    return std::tuple(is_discrete, device.type == "gpu" && has_makers_driver(device), own_gibibytes,
                      device.compute_units * device.clock_mhz);
  };
  return *std::max_element(devices.begin(), devices.end(),
                           [&](const auto& left, const auto& right) { return rank(left) < rank(right); });
}

DeviceInfo default_device(const Inventory& inventory) {
  if (inventory.has_gpu()) return best(of_type(inventory, "gpu"));
  if (!inventory.failed_drivers.empty()) {
    throw UsageError("a driver failed to load and no GPU remains, so name a device with --device:\n{}",
                     listing(inventory));
  }
  const auto cpus = of_type(inventory, "cpu");
  return best(cpus.empty() ? inventory.devices : cpus);
}

DeviceInfo wanted_device(const Inventory& inventory, const std::string& wanted) {
  if (inventory.devices.empty()) throw UsageError("no OpenCL device:\n{}", listing(inventory));
  if (wanted.empty()) return default_device(inventory);
  if (const auto typed = of_type(inventory, wanted); !typed.empty()) return best(typed);
  for (std::size_t index = 0; index < inventory.devices.size(); ++index) {
    if (wanted == std::to_string(index)) return inventory.devices[index];
  }

  auto found = with_id(inventory, wanted);
  // A mistyped index, or a type that is absent, must not pick a device by chance of its name.
  const bool is_index = wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
  const bool is_type = boost::iequals(wanted, "gpu") || boost::iequals(wanted, "cpu");
  if (found.empty() && !is_index && !is_type) {
    found = matching(inventory, [&](const DeviceInfo& device) {
      return boost::icontains(device.name, wanted) || boost::icontains(device.platform_name, wanted);
    });
  }
  if (found.size() == 1) return found.front();
  throw UsageError("--device={} matches {}:\n{}", wanted, found.empty() ? "no device" : "several devices",
                   listing(inventory));
}

}  // namespace

bool Inventory::has_gpu() const { return !of_type(*this, "gpu").empty(); }

std::string listing(const Inventory& inventory) {
  std::vector<std::string> lines;
  for (const DeviceInfo& device : inventory.devices) {
    lines.push_back(fmt::format("{}: {} ({})\n   {} {}, id {}", lines.size(), device.name, device.type,
                                device.platform_name, device.driver_version, device.id));
  }
  lines.append_range(inventory.failed_drivers);
  return lines.empty() ? "no OpenCL driver is registered" : fmt::to_string(fmt::join(lines, "\n"));
}

DeviceInfo choose_device(const Inventory& inventory, const std::string& wanted) {
  // Two drivers of one device give it the same id, and then only its index tells them apart.
  Inventory marked = inventory;
  for (std::size_t index = 0; DeviceInfo& device : marked.devices) {
    device.selector = with_id(inventory, device.id).size() == 1 ? device.id : std::to_string(index);
    ++index;
  }
  return wanted_device(marked, wanted);
}

}  // namespace clgauge
