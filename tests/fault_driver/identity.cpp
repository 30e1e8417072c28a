// How other vendors' drivers name their devices, and an extension that an upgrade took away.
#include <regex>

#include "dispatch.hpp"
#include "settings.hpp"

namespace fault_driver {
namespace {

decltype(Table::clGetDeviceInfo) describe_otherwise;

// An AMD GPU at c1:00.0, with the UUID that Rusticl gives when it knows none.
cl_int describe_as_amd(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
  constexpr cl_device_info topology = 0x4037, board_name = 0x4038;
  constexpr cl_device_type gpu = CL_DEVICE_TYPE_GPU;
  // The last byte of each is 0, which `answer` adds.
  const auto bytes = [&](const std::string& all) {
    return answer(all.substr(0, all.size() - 1), room, value, size);
  };
  switch (name) {
    case CL_DEVICE_TYPE:
      return bytes({reinterpret_cast<const char*>(&gpu), sizeof(gpu)});
    case CL_DEVICE_NAME:
      return answer("gfx1100", room, value, size);
    case board_name:
      return answer(variable("CLFAULT_BOARD"), room, value, size);
    case CL_DEVICE_UUID_KHR:
      return bytes(std::string(CL_UUID_SIZE_KHR, '\0'));
    case topology:
      return bytes(std::string(24, '\0').replace(21, 1, "\xc1"));
    default:
      return describe_otherwise(device, name, room, value, size);
  }
}

cl_int describe_without(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
  if (name != CL_DEVICE_EXTENSIONS) return describe_otherwise(device, name, room, value, size);
  const std::regex extension("\\b" + settings.pattern + "\\b");
  return answer(std::regex_replace(query_text(describe_otherwise, device, name), extension, ""), room, value,
                size);
}

}  // namespace

void hook_identity(Table& table) {
  describe_otherwise = table.clGetDeviceInfo;
  if (settings.fault == Fault::amd_names) table.clGetDeviceInfo = describe_as_amd;
  if (settings.fault == Fault::hide_extension) table.clGetDeviceInfo = describe_without;
}

}  // namespace fault_driver
