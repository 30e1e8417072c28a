#include "kernel/kernel.hpp"

#include "harness/errors.hpp"
#include "harness/output/result_file.hpp"
#include "harness/programs.hpp"
#include "kernel/workloads.hpp"

namespace clgauge::kernel {
namespace fs = std::filesystem;
namespace {

void refuse_to_overwrite(const fs::path& input, const Options& options) {
  for (const fs::path& output : {options.out, options.save_binary, options.progress_file}) {
    std::error_code missing;
    if (fs::equivalent(input, output, missing)) {
      throw UsageError("will not write {}: the kernel is read from it", output.string());
    }
  }
}

void save_binary(const Code& code, const DeviceInfo& device, const fs::path& path) {
  const cl::Context context(device.handle);
  const Binary binary = binary_of(code.build(context));
  ResultFile(path).write({reinterpret_cast<const char*>(binary.data()), binary.size()});
}

}  // namespace

std::deque<Family> families(const Options& options, const DeviceInfo& device) {
  if (!options.sweep.sizes.empty()) throw UsageError("--sizes does not apply to --kernel: give --global");
  if (options.sweep.cold_cache) throw UsageError("--cold_cache does not apply to --kernel");
  if (!options.out.empty() && !options.save_binary.empty() &&
      fs::weakly_canonical(fs::absolute(options.out)) ==
          fs::weakly_canonical(fs::absolute(options.save_binary))) {
    throw UsageError("--save_binary and --benchmark_out name the same file");
  }
  if (options.kernels.size() > 1 && !options.save_binary.empty())
    throw UsageError("--save_binary takes one --kernel");

  std::deque<Family> result;
  for (const auto& file : options.kernels) {
    const auto plan = std::make_shared<const Plan>(Settings(file, options.kernel_settings), device);
    refuse_to_overwrite(file, options);
    for (const auto& input : plan->files()) refuse_to_overwrite(input, options);
    const std::string name = "kernel/" + plan->label;
    for (const Family& other : result) {
      if (other.name() == name)
        throw UsageError("two kernels are named {}: give one a kernel_label", plan->label);
    }
    if (!options.save_binary.empty()) save_binary(plan->code, device, options.save_binary);
    add_rows(result.emplace_back(name, revision, plan->identity(), device), plan);
  }
  return result;
}

}  // namespace clgauge::kernel
