#include "replay/plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "replay/crash_guard.hpp"
#include "replay/limits.hpp"
#include "replay/words.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace {

Range parse_range(const Settings& settings, const std::string& name) {
  const std::string text = settings.one(name);
  Range range;
  try {
    for (const auto size : split(text, 'x'))
      range.push_back(name == "offset" && size == "0" ? 0 : parse_size(size));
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

Leeway parse_leeway(const Settings& settings) {
  Leeway leeway = {parse_tolerance(settings, "tolerance"), parse_tolerance(settings, "absolute_tolerance")};
  for (const auto& text : settings.all("allow")) {
    for (const auto word : split(text, ',')) leeway.allow(word);
  }
  return leeway;
}

double parse_share(const std::string& text) {
  const double share = text.empty() ? 0 : parse_double(text);
  if (share >= 0 && share <= 1) return share;
  throw UsageError("device_share is from 0 to 1, not {}", text);
}

// A capture's kernels share a few large sources.
std::shared_ptr<const Code> read_code(const Settings& settings) {
  static std::map<std::vector<std::vector<std::string>>, std::shared_ptr<const Code>> known;
  const std::vector<std::string> linked = settings.all("link");
  std::vector<std::string> options = settings.all("link_options");
  if (options.size() > linked.size()) throw UsageError("there are more --link_options than files to --link");
  options.resize(linked.size(), settings.one("build_options"));
  auto& code = known[{{settings.one("kernel")}, {settings.one("build_options")}, linked, options}];
  if (code) return code;
  Code whole(settings.one("kernel"), settings.one("build_options"));
  for (std::size_t i = 0; i < linked.size(); ++i) whole.link(Code(linked[i], options[i]));
  return code = std::make_shared<const Code>(std::move(whole));
}

std::string choose_kernel(const cl::Program& program, const Settings& settings) {
  std::string listed =
      program.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0 ? "" : program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  const Words names = split(listed, ';');
  std::string wanted = settings.one("kernel_name");
  if (names.empty()) throw UsageError("the driver finds no kernel in {}", settings.one("kernel"));
  if (wanted.empty() && names.size() == 1) return listed;
  if (std::ranges::contains(names, wanted)) return wanted;
  throw UsageError("choose a kernel of {} with --kernel_name: {}", settings.one("kernel"),
                   fmt::join(names, ", "));
}

// Any other character could end a row's name, or mean something in a filter.
bool is_plain(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c >= 0x80; }

// The name that a driver which does build the code will have given the rows, as far as can be told.
std::string likely_name(const Code& code, const Settings& settings) {
  if (!settings.one("kernel_name").empty()) return settings.one("kernel_name");
  if (const auto names = code.apparent_kernels(); names.size() == 1) return names.front();
  std::string stem = code.files().front().stem().string();
  std::ranges::replace_if(stem, std::not_fn(is_plain), '_');
  return stem;
}

void check_label(const std::string& label) {
  if (!std::ranges::all_of(label, is_plain)) {
    throw UsageError("'{}' cannot name rows: give --kernel_label with letters, digits, _ and - only", label);
  }
}

}  // namespace

std::string shown(const Range& range) { return fmt::to_string(fmt::join(range, "x")); }

double items_in(const Range& range) {
  double items = 1;
  for (const std::size_t size : range) items *= static_cast<double>(size);
  return items;
}

Plan::Plan(const Settings& settings, const DeviceInfo& device)
    : code(read_code(settings)),
      label(settings.one("kernel_label")),
      parameter_count(settings.all("arg").size()),
      global(parse_range(settings, "global")),
      local(parse_range(settings, "local")),
      offset(parse_range(settings, "offset")),
      leeway(parse_leeway(settings)),
      captured_on(settings.one("captured_on")),
      device_share(parse_share(settings.one("device_share"))) {
  try {
    captured_on.empty() ? inspect(settings, device) : trust(settings);
  } catch (const BuildFailure& failure) {
    build_failure = failure.what();
    name = likely_name(*code, settings);
  }
  if (label.empty()) label = name;
  check_label(label);
  if (!offset.empty() && offset.size() != global.size()) {
    throw UsageError("the offset {} has other dimensions than the global size {}", shown(offset),
                     shown(global));
  }
}

void Plan::inspect(const Settings& settings, const DeviceInfo& device) {
  const cl::Context context(device.handle);  // Intel's programs do not keep theirs alive
  std::optional<CrashGuard> guard;
  if (code->kind() == Code::Kind::binary)
    guard.emplace(code->foreign_binary_message(device, "crashed on it"));
  const cl::Program program = code->build_to_inspect(context, device);
  name = choose_kernel(program, settings);
  const cl::Kernel kernel(program, name.c_str());
  arguments = parse_arguments(code->parameters(kernel), settings);
  try_arguments(*this, kernel);
  check_local_memory(*this, device);
  choose_ranges(*this, kernel, device);
  check_local_size(*this, kernel, device);
}

void Plan::trust(const Settings& settings) {
  name = settings.one("kernel_name");
  if (name.empty() || global.empty()) throw UsageError("a captured kernel needs its kernel_name and global");
  std::vector<Parameter> parameters;
  for (const auto& known : settings.all("parameters")) parameters.push_back({known, "", std::nullopt});
  if (parameters.empty()) parameters.resize(parameter_count);
  arguments = parse_arguments(parameters, settings);
}

bool Plan::has_telling_output() const {
  // A captured kernel that left its memory as it was would pass without having run.
  return std::ranges::any_of(arguments, [&](const Argument& argument) {
    return argument.expected && (captured_on.empty() || !argument.initial || argument.is_updated());
  });
}

std::vector<std::string> Plan::identity() const {
  std::vector<std::string> parts = {
      code->identity(),
      fmt::format("{} {} {} {} {}", name, shown(global), shown(local), leeway.relative, leeway.absolute)};
  for (const auto& argument : arguments) parts.push_back(argument.identity());
  for (const auto& word : leeway.allowed()) parts.push_back(word);
  if (!offset.empty()) parts.push_back(shown(offset));
  return parts;
}

std::vector<std::filesystem::path> Plan::files() const {
  std::vector<std::filesystem::path> paths = code->files();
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
