#include "replay/kernel.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "opencl/device_query.hpp"
#include "opencl/programs.hpp"
#include "replay/workloads.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "support/whole_file.hpp"

namespace clgauge::replay {
namespace fs = std::filesystem;
namespace {

void refuse_to_overwrite(const fs::path& input, const std::vector<fs::path>& outputs) {
  for (const fs::path& output : outputs) {
    std::error_code missing;
    if (fs::equivalent(input, output, missing)) {
      throw UsageError("will not write {}: the kernel is read from it", output.string());
    }
  }
}

void save_binary(const Code& code, const DeviceInfo& device, const fs::path& path) {
  const cl::Context context(device.handle);
  const Binary binary = binary_of(code.build(context));
  WholeFile(path).write({reinterpret_cast<const char*>(binary.data()), binary.size()});
}

std::vector<std::string> workloads_in(const fs::path& folder) {
  std::vector<std::string> files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    // macOS leaves a hidden file beside each that it copies.
    const std::string name = file.filename().string();
    if (boost::iends_with(name, ".json") && !name.starts_with('.')) files.push_back(file.string());
  }
  if (files.empty()) throw UsageError("the folder {} holds no workload file, NAME.json", folder.string());
  std::ranges::sort(files);
  return files;
}

std::shared_ptr<const Plan> read_plan(const std::string& file, const Request& request,
                                      const DeviceInfo& device) {
  const Settings settings(file, request.flags);
  try {
    auto plan = std::make_shared<Plan>(settings, device);
    // Asked for a binary, PoCL compiles all of a program's kernels, and a real program has hundreds.
    plan->reports_footprint = plan->captured_on.empty() || !request.save_binary.empty();
    if (!plan->build_failure.empty() && !request.is_recorded) throw BuildFailure("{}", plan->build_failure);
    return plan;
  } catch (const UsageError& error) {
    if (request.files == std::vector{file}) throw;
    throw UsageError("{}: {}", file, error.what());
  }
}

// Its rows would fail, and the driver be blamed.
bool is_foreign_binary(const Plan& plan, const DeviceInfo& device) {
  if (plan.code->kind() != Code::Kind::binary || plan.captured_on.empty()) return false;
  // As the layer writes it: in the driver's own words, where DeviceInfo has tidied and added to them.
  return plan.captured_on != fmt::format("{}, {}", query_string(device.handle, CL_DEVICE_NAME),
                                         query_string(device.handle, CL_DRIVER_VERSION));
}

}  // namespace

std::deque<Family> families(const Request& request, std::vector<fs::path> outputs, const DeviceInfo& device) {
  outputs.push_back(request.save_binary);
  std::vector<std::string> files;
  for (const auto& given : request.files) {
    std::ranges::copy(fs::is_directory(given) ? workloads_in(given) : std::vector{given},
                      std::back_inserter(files));
  }
  if (files.size() > 1 && !request.save_binary.empty()) throw UsageError("--save_binary takes one --kernel");

  std::deque<Family> result;
  for (const auto& file : files) {
    const auto plan = read_plan(file, request, device);
    refuse_to_overwrite(file, outputs);
    for (const auto& input : plan->files()) refuse_to_overwrite(input, outputs);
    if (is_foreign_binary(*plan, device)) {
      fmt::print(stderr, "left out: {}, a binary for {}\n", plan->label, printable(plan->captured_on));
      continue;
    }
    const std::string name = "kernel/" + plan->label;
    for (const Family& other : result) {
      if (other.name() == name)
        throw UsageError("two kernels are named {}: give one a kernel_label", plan->label);
    }
    if (!request.save_binary.empty()) save_binary(*plan->code, device, request.save_binary);
    add_rows(result.emplace_back(name, revision, plan->identity(), device), plan);
  }
  return result;
}

}  // namespace clgauge::replay
