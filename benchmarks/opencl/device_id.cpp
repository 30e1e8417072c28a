#include "opencl/device_id.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

#include "opencl/device_query.hpp"
#include "platform/os.hpp"
#include "platform/system_parts.hpp"

namespace clgauge {
namespace {

std::string address_in_domain(unsigned bus, unsigned slot, unsigned function) {
  return fmt::format("{:02x}:{:02x}.{:x}", bus, slot, function);
}

// cl_amd_device_attribute_query: a 24-byte topology record that ends in bus, device and function.
std::optional<std::string> amd_address(const cl::Device& device) {
  constexpr cl_device_info amd_topology = 0x4037;
  const auto topology = query<std::array<cl_uchar, 24>>(device, amd_topology);
  if (!topology) return std::nullopt;
  return address_in_domain((*topology)[21], (*topology)[22], (*topology)[23]);
}

// A scheduler shows each task some of the GPUs, by their numbers among all.
std::string number_in_rocm(std::size_t visible_index) {
  const char* const visible = std::getenv("ROCR_VISIBLE_DEVICES");
  std::istringstream list(visible != nullptr ? visible : "");
  std::vector<std::string> numbers;
  for (std::string number; std::getline(list, number, ',');) numbers.push_back(number);
  return visible_index < numbers.size() ? numbers[visible_index] : std::to_string(visible_index);
}

// AMD's query leaves out the domain, which is all that differs between the four MI300A of a node.
std::string amd_id(const cl::Device& device, const std::string& address) {
  std::vector<cl::Device> all;
  cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &all);
  const auto domains = os::pci_domains(device.getInfo<CL_DEVICE_VENDOR_ID>(), address);
  if (domains.size() <= 1 && std::ranges::count(all, address, amd_address) <= 1) {
    return fmt::format("{:04x}:{}", domains.empty() ? 0 : domains.front(), address);
  }
  const auto index = std::ranges::find(all, device(), &cl::Device::get) - all.begin();
  return fmt::format("{}#{}", address, number_in_rocm(static_cast<std::size_t>(index)));
}

}  // namespace

std::string id_of(const DeviceInfo& info) {
  if (info.type == "cpu") return os::machine().processor;
  using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
  // Rusticl answers with zeros where it has none.
  if (const auto uuid = query<Uuid>(info.handle, CL_DEVICE_UUID_KHR); uuid && uuid != Uuid{}) {
    const auto part = [&](int from, int to) { return fmt::join(uuid->data() + from, uuid->data() + to, ""); };
    return fmt::format("{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 6), part(6, 8), part(8, 10),
                       part(10, 16));
  }
  if (const auto pci = query<std::array<cl_uint, 4>>(info.handle, CL_DEVICE_PCI_BUS_INFO_KHR)) {
    return fmt::format("{:04x}:{}", (*pci)[0], address_in_domain((*pci)[1], (*pci)[2], (*pci)[3]));
  }
  const auto address = amd_address(info.handle);
  return address ? amd_id(info.handle, *address) : info.name;
}

}  // namespace clgauge
