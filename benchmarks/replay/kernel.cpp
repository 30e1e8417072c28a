#include "replay/kernel.hpp"

#include "opencl/programs.hpp"
#include "replay/workloads.hpp"
#include "support/errors.hpp"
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

}  // namespace

std::deque<Family> families(const Request& request, std::vector<fs::path> outputs, const DeviceInfo& device) {
  outputs.push_back(request.save_binary);
  if (request.files.size() > 1 && !request.save_binary.empty())
    throw UsageError("--save_binary takes one --kernel");

  std::deque<Family> result;
  for (const auto& file : request.files) {
    const auto plan = std::make_shared<const Plan>(Settings(file, request.flags), device);
    refuse_to_overwrite(file, outputs);
    for (const auto& input : plan->files()) refuse_to_overwrite(input, outputs);
    const std::string name = "kernel/" + plan->label;
    for (const Family& other : result) {
      if (other.name() == name)
        throw UsageError("two kernels are named {}: give one a kernel_label", plan->label);
    }
    if (!request.save_binary.empty()) save_binary(plan->code, device, request.save_binary);
    add_rows(result.emplace_back(name, revision, plan->identity(), device), plan);
  }
  return result;
}

}  // namespace clgauge::replay
