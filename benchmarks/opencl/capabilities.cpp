#include "opencl/capabilities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <cstdlib>
#include <sstream>

#include "opencl/device_query.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

struct Named {
  const char* name;
  cl_ulong value;
};
#define NAMED(constant) \
  Named { #constant, constant }

constexpr Named switches[] = {NAMED(CL_DEVICE_IMAGE_SUPPORT),
                              NAMED(CL_DEVICE_COMPILER_AVAILABLE),
                              NAMED(CL_DEVICE_LINKER_AVAILABLE),
                              NAMED(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
                              NAMED(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
                              NAMED(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
                              NAMED(CL_DEVICE_PIPE_SUPPORT)};

constexpr Named uint_limits[] = {
    NAMED(CL_DEVICE_ADDRESS_BITS),         NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS),
    NAMED(CL_DEVICE_MAX_CONSTANT_ARGS),    NAMED(CL_DEVICE_MAX_READ_IMAGE_ARGS),
    NAMED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), NAMED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
    NAMED(CL_DEVICE_MAX_SAMPLERS),         NAMED(CL_DEVICE_MAX_PIPE_ARGS)};
constexpr Named size_limits[] = {
    NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE),     NAMED(CL_DEVICE_MAX_PARAMETER_SIZE),
    NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH),       NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
    NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH),       NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
    NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH),       NAMED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
    NAMED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),    NAMED(CL_DEVICE_PRINTF_BUFFER_SIZE),
    NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)};
constexpr Named ulong_limits[] = {NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE), NAMED(CL_DEVICE_LOCAL_MEM_SIZE),
                                  NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)};

std::set<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  std::set<std::string> words;
  for (std::string word; stream >> word;) words.insert(printable(word));
  return words;
}

std::set<std::string> features_of(const DeviceInfo& info) {
  const cl::Device& device = info.handle;
  std::set<std::string> features = words_of(query_string(device, CL_DEVICE_IL_VERSION));
  for (const auto& feature : query_array<cl_name_version>(device, CL_DEVICE_OPENCL_C_FEATURES)) {
    features.insert(printable(std::string(feature.name, std::ranges::find(feature.name, '\0'))));
  }
  for (const auto& [name, key] : switches) {
    if (query<cl_bool>(device, static_cast<cl_device_info>(key)).value_or(CL_FALSE) != CL_FALSE)
      features.insert(name);
  }
  const auto add_bits = [&](cl_device_info key, std::initializer_list<Named> bits) {
    const cl_bitfield held = query<cl_bitfield>(device, key).value_or(0);
    for (const auto& [name, bit] : bits) {
      if ((held & bit) != 0) features.insert(name);
    }
  };
  add_bits(CL_DEVICE_SVM_CAPABILITIES,
           {NAMED(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER), NAMED(CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
            NAMED(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM), NAMED(CL_DEVICE_SVM_ATOMICS)});
  add_bits(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, {NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)});
  add_bits(CL_DEVICE_EXECUTION_CAPABILITIES, {NAMED(CL_EXEC_NATIVE_KERNEL)});
  add_bits(CL_DEVICE_SINGLE_FP_CONFIG,
           {NAMED(CL_FP_DENORM), NAMED(CL_FP_INF_NAN), NAMED(CL_FP_ROUND_TO_ZERO), NAMED(CL_FP_ROUND_TO_INF),
            NAMED(CL_FP_FMA), NAMED(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)});
  return features;
}

template <typename Number>
void add_limits(Capabilities& capabilities, const cl::Device& device, const auto& limits) {
  for (const auto& [name, key] : limits) {
    if (const auto limit = query<Number>(device, static_cast<cl_device_info>(key)))
      capabilities.limits[name] = *limit;
  }
}

#undef NAMED

}  // namespace

Capabilities capabilities_of(const DeviceInfo& device) {
  Capabilities found{words_of(device.extensions), features_of(device), {}};
  add_limits<cl_uint>(found, device.handle, uint_limits);
  add_limits<std::size_t>(found, device.handle, size_limits);
  add_limits<cl_ulong>(found, device.handle, ulong_limits);
  // As OpenCL C counts: 120 for 1.2.
  found.limits["CL_DEVICE_VERSION"] =
      std::strtoull(boost::erase_all_copy(device.version, ".").c_str(), nullptr, 10) * 10;
  const auto sizes = query_array<std::size_t>(device.handle, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    found.limits[fmt::format("CL_DEVICE_MAX_WORK_ITEM_SIZES_{}", axis)] = sizes[axis];
  }
  return found;
}

}  // namespace clgauge
