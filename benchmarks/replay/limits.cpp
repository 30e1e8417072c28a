#include "replay/limits.hpp"

#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {

void choose_ranges(Plan& plan, const cl::Kernel& kernel, const DeviceInfo& device) {
  const auto compiled = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device.handle);
  const Range required(compiled.begin(), compiled.end());
  const bool has_required = required.front() != 0;
  if (plan.global.empty()) {
    if (!plan.arguments.empty()) throw UsageError("{} needs --global, the number of work-items", plan.name);
    plan.global = !plan.local.empty() ? plan.local : has_required ? required : Range{1};
  }
  if (!has_required) return;
  if (plan.local.empty()) plan.local.assign(required.begin(), required.begin() + std::ssize(plan.global));
  Range padded = plan.local;
  padded.resize(required.size(), 1);
  if (padded != required) throw UsageError("{} requires work-groups of {}", plan.name, shown(required));
}

void check_local_size(const Plan& plan, const cl::Kernel& kernel, const DeviceInfo& device) {
  const std::size_t limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle);
  const Range limits = device.handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  const std::string& options = plan.code->options();
  const bool may_be_uneven =
      device.takes_uneven_groups && (plan.code->kind() != Code::Kind::source ||
                                     options.contains("-cl-std=CL2") || options.contains("-cl-std=CL3"));
  for (std::size_t i = 0; i < plan.local.size(); ++i) {
    if (plan.local.size() != plan.global.size() || (plan.global[i] % plan.local[i] != 0 && !may_be_uneven)) {
      throw UsageError("the local size {} does not divide the global size {}", shown(plan.local),
                       shown(plan.global));
    }
    if (plan.local[i] > limits.at(i) || items_in(plan.local) > static_cast<double>(limit)) {
      throw UsageError("the local size {} is too large: here {} takes {} work-items in a group, within {}",
                       shown(plan.local), plan.name, limit, shown(limits));
    }
  }
}

void check_local_memory(const Plan& plan, const DeviceInfo& device) {
  std::uint64_t bytes = 0;
  for (const Argument& argument : plan.arguments) {
    if (argument.kind == Argument::Kind::local) bytes += argument.bytes();
  }
  const std::uint64_t limit = device.handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  if (bytes > limit) {
    throw UsageError("the arguments take {} of local memory, and the device has {}", format_bytes(bytes),
                     format_bytes(limit));
  }
}

void try_arguments(const Plan& plan, cl::Kernel kernel) {
  const cl::Buffer stand_in(kernel.getInfo<CL_KERNEL_CONTEXT>(), CL_MEM_READ_WRITE, 1);
  for (cl_uint i = 0; i < plan.parameter_count; ++i) {
    const Argument& argument = plan.arguments[i];
    try {
      if (argument.kind == Argument::Kind::buffer) kernel.setArg(i, stand_in);
      if (argument.kind == Argument::Kind::value || argument.kind == Argument::Kind::local) {
        set_argument(kernel, i, argument);
      }
    } catch (const cl::Error& error) {
      throw UsageError("the argument for parameter {} is of the wrong kind or size: {}", argument.name,
                       describe(error));
    }
  }
}

}  // namespace clgauge::replay
