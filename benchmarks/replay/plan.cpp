#include "replay/plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "replay/crash_guard.hpp"
#include "replay/words.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace {

using Range = std::vector<std::size_t>;

std::string shown(const Range& range) { return fmt::to_string(fmt::join(range, "x")); }

// As a double, which cannot overflow.
double items_in(const Range& range) {
  double items = 1;
  for (const std::size_t size : range) items *= static_cast<double>(size);
  return items;
}

Range parse_range(const Settings& settings, const std::string& name) {
  const std::string text = settings.one(name);
  Range range;
  try {
    for (const auto size : split(text, 'x')) range.push_back(parse_size(size));
    if (range.size() <= 3 && items_in(range) <= max_size) return range;
  } catch (const UsageError&) {
    range.clear();  // the message below says more
  }
  throw UsageError(
      "'{:.80}' is no {} size: give one to three whole numbers, such as 1Mi or 1920x1080, for at most 2^40 "
      "work-items",
      text, name);
}

double parse_tolerance(const Settings& settings, const std::string& name) {
  const std::string text = settings.one(name);
  if (text.empty()) return 0;
  if (settings.all("expect").empty()) throw UsageError("--{} needs --expect", name);
  const double tolerance = parse_double(text);
  if (!std::isfinite(tolerance) || tolerance < 0)
    throw UsageError("--{} is a number from 0 up, not {}", name, text);
  return tolerance;
}

std::string choose_kernel(const cl::Program& program, const Settings& settings) {
  std::string listed =
      program.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0 ? "" : program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  const Words names = split(listed, ';');
  std::string wanted = settings.one("kernel_name");
  if (names.empty()) throw UsageError("the driver finds no kernel in {}", settings.one("kernel"));
  if (wanted.empty() && names.size() == 1) return listed;
  if (std::find(names.begin(), names.end(), wanted) != names.end()) return wanted;
  throw UsageError("choose a kernel of {} with --kernel_name: {}", settings.one("kernel"),
                   fmt::join(names, ", "));
}

void check_label(const std::string& label) {
  // Any other character could end a row's name, or mean something in a filter.
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c >= 0x80;
  };
  if (!std::all_of(label.begin(), label.end(), is_plain)) {
    throw UsageError("'{}' cannot name rows: give --kernel_label with letters, digits, _ and - only", label);
  }
}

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
  const std::string& options = plan.code.options();
  const bool may_be_uneven =
      device.takes_uneven_groups &&
      (plan.code.kind() != Code::Kind::source || options.find("-cl-std=CL2") != std::string::npos ||
       options.find("-cl-std=CL3") != std::string::npos);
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

// Only the driver knows each parameter's size.
void try_arguments(const Plan& plan, cl::Kernel kernel, const DeviceInfo& device) {
  const cl::Buffer stand_in(kernel.getInfo<CL_KERNEL_CONTEXT>(), CL_MEM_READ_WRITE, 1);
  std::uint64_t local_bytes = 0;
  for (cl_uint i = 0; i < plan.arguments.size(); ++i) {
    const Argument& argument = plan.arguments[i];
    if (argument.passing == Passing::local) local_bytes += argument.bytes();
    try {
      if (argument.passing == Passing::buffer) {
        kernel.setArg(i, stand_in);
      } else {
        set_argument(kernel, i, argument);
      }
    } catch (const cl::Error& error) {
      throw UsageError("the argument for parameter {} is of the wrong kind or size: {}", argument.name,
                       describe(error));
    }
  }
  const std::uint64_t limit = device.handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  if (local_bytes > limit) {
    throw UsageError("the arguments take {} of local memory, and the device has {}",
                     format_bytes(local_bytes), format_bytes(limit));
  }
}

}  // namespace

Plan::Plan(const Settings& settings, const DeviceInfo& device)
    : code(settings.one("kernel"), settings.one("build_options")),
      label(settings.one("kernel_label")),
      global(parse_range(settings, "global")),
      local(parse_range(settings, "local")),
      tolerance{parse_tolerance(settings, "tolerance"), parse_tolerance(settings, "absolute_tolerance")} {
  const cl::Context context(device.handle);  // Intel's programs do not keep theirs alive
  std::optional<CrashGuard> guard;
  if (code.kind() == Code::Kind::binary) guard.emplace(code.foreign_binary_message(device, "crashed on it"));
  const cl::Program program = code.build_to_inspect(context, device);
  name = choose_kernel(program, settings);
  if (label.empty()) label = name;
  check_label(label);
  const cl::Kernel kernel(program, name.c_str());
  arguments = parse_arguments(code.parameters(kernel), settings.all("arg"), settings.all("expect"));
  try_arguments(*this, kernel, device);
  choose_ranges(*this, kernel, device);
  check_local_size(*this, kernel, device);
}

bool Plan::has_expected_output() const {
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const auto& argument) { return argument.expected; });
}

std::vector<std::string> Plan::identity() const {
  std::vector<std::string> parts = {
      code.identity(), fmt::format("{} {} {} {} {}", name, shown(global), shown(local), tolerance.relative,
                                   tolerance.absolute)};
  for (const auto& argument : arguments) parts.push_back(argument.identity());
  return parts;
}

std::vector<std::filesystem::path> Plan::files() const {
  std::vector<std::filesystem::path> paths = code.files();
  for (const auto& argument : arguments) {
    for (const auto& content : {argument.initial, argument.expected}) {
      if (content && !content->file.empty()) paths.push_back(content->file);
    }
  }
  return paths;
}

void set_argument(cl::Kernel& kernel, cl_uint index, const Argument& argument) {
  std::vector<std::byte> value(argument.initial ? argument.bytes() : 0);
  if (argument.initial) argument.initial->write(value, 0);
  kernel.setArg(index, argument.bytes(), argument.initial ? value.data() : nullptr);
}

}  // namespace clgauge::replay
