#include "families/builtin/target.hpp"

#include <limits>
#include <sstream>

#include "opencl/language.hpp"
#include "support/errors.hpp"

namespace clgauge::builtin {
namespace {

Type floating_type(const cl::Device& device, int bits, cl_device_info query) {
  cl_device_fp_config config = 0;
  check_status(clGetDeviceInfo(device(), query, sizeof(config), &config, nullptr), "clGetDeviceInfo");
  Type type = Type::floating(bits);
  type.has_subnormals = (config & CL_FP_DENORM) != 0;
  type.has_infinity_and_nan = (config & CL_FP_INF_NAN) != 0;
  type.rounds_to_nearest = (config & CL_FP_ROUND_TO_NEAREST) != 0;
  return type;
}

void add_features(Target& target, const cl::Device& device) {
  std::vector<cl_name_version> features;
  device.getInfo(CL_DEVICE_OPENCL_C_FEATURES, &features);
  for (const cl_name_version& feature : features) target.options.insert(feature.name);
}

// What 3.0 made optional, 2.0 always has.
void add_opencl_c_2(Target& target) {
  target.options.insert({"__opencl_c_work_group_collective_functions", "__opencl_c_atomic_scope_device",
                         "__opencl_c_atomic_order_seq_cst"});
}

}  // namespace

std::string Target::build_options(bool needs_newest_language) const {
  // Warnings about wide vectors would bury the error in a log.
  return needs_newest_language ? "-w -cl-std=" + newest_language : "-w";
}

std::vector<Type> Target::integers(int bits) const {
  if (bits == 64 && !has_long) return {};
  return {Type::integer(bits, true), Type::integer(bits, false)};
}

std::vector<Type> Target::numbers(int bits) const {
  std::vector<Type> types = integers(bits);
  if (floats.contains(bits)) types.push_back(floats.at(bits));
  return types;
}

Target target_of(const DeviceInfo& device) {
  if (std::numeric_limits<Real>::digits < 64) throw Unsupported("the host's long double is too short");
  const cl::Device& handle = device.handle;

  Target target;
  std::istringstream extensions(device.extensions);
  for (std::string name; extensions >> name;) target.options.insert(name);
  target.newest_language = newest_language(device);
  if (target.newest_language == "CL3.0") add_features(target, handle);
  if (target.newest_language == "CL2.0") add_opencl_c_2(target);

  target.is_embedded = handle.getInfo<CL_DEVICE_PROFILE>().starts_with("EMBEDDED");
  target.has_long = !target.is_embedded || target.has("cles_khr_int64") || target.has("__opencl_c_int64");
  target.floats.emplace(32, floating_type(handle, 32, CL_DEVICE_SINGLE_FP_CONFIG));
  if (target.has("cl_khr_fp16"))
    target.floats.emplace(16, floating_type(handle, 16, CL_DEVICE_HALF_FP_CONFIG));
  if (target.has("cl_khr_fp64"))
    target.floats.emplace(64, floating_type(handle, 64, CL_DEVICE_DOUBLE_FP_CONFIG));
  return target;
}

}  // namespace clgauge::builtin
