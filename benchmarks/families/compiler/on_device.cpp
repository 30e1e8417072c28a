#include "families/compiler/on_device.hpp"

#include <algorithm>

#include "families/compiler/cases.hpp"
#include "families/compiler/interpret.hpp"
#include "families/compiler/print.hpp"
#include "opencl/programs.hpp"

namespace clgauge::compiler {
namespace {

void run_once(const Device& device, const cl::Program& program, const Subject& subject,
              std::uint64_t work_items, FirstRun& run) {
  try {
    const LoadedKernel loaded(device, program, subject, work_items);
    loaded.poison();
    loaded.launch().enqueue(device.queue());
    device.queue().finish();
    if (const auto fault = loaded.wrong_answer()) return run.faults.push_back(*fault);
    run.loaded.push_back(loaded);
  } catch (const cl::Error& error) {
    run.faults.push_back({subject, Fault::Kind::failed_call, describe(error)});
  } catch (const Unsupported&) {
    return;  // the other kernels may fit
  }
}

void build_together(const Device& device, const std::vector<Kernel>& kernels, std::uint64_t work_items,
                    FirstRun& run) {
  std::string source;
  for (const Kernel& kernel : kernels) source += (source.empty() ? "" : "\n") + source_of(kernel);
  try {
    const cl::Program program = build_source(device.context(), source, build_options);
    for (const Kernel& kernel : kernels) run_once(device, program, {kernel, source}, work_items, run);
  } catch (const cl::Error& error) {
    // Built apart, they show whose fault it is, and the others still get their check.
    if (kernels.size() > 1) {
      for (const Kernel& kernel : kernels) build_together(device, {kernel}, work_items, run);
      const auto explains_it = [](const Fault& fault) { return fault.kind == Fault::Kind::failed_build; };
      if (std::ranges::any_of(run.faults, explains_it)) return;
    }
    run.faults.push_back({{kernels.front(), source}, Fault::Kind::failed_build, describe(error)});
  }
}

}  // namespace

LoadedKernel::LoadedKernel(const Device& device, const cl::Program& program, Subject subject,
                           std::uint64_t work_items)
    : queue_(device.queue()), subject_(std::move(subject)), expected_(interpret(subject_.kernel)) {
  const cl::Kernel kernel(program, name_of(subject_.kernel).c_str());
  const unsigned group = subject_.kernel.group_size;
  if (group > device.group_limit(kernel)) throw Unsupported("needs work-groups of {}", group);
  input_ = Array<cl_uint>(device, input_words().size());
  input_.generate([](std::uint64_t index) { return input_words()[index]; });
  output_ = Array<cl_ulong>(device, std::max<std::uint64_t>(work_items / group, distinct_groups) * group);
  launch_ = {with_arguments(kernel, output_, input_), output_.size(), group};
}

std::optional<Fault> LoadedKernel::wrong_answer() const {
  std::vector<cl_ulong> sums(output_.size());
  queue_.enqueueReadBuffer(output_.buffer(), CL_TRUE, 0, output_.bytes(), sums.data());
  const unsigned group = subject_.kernel.group_size;
  for (std::size_t item = 0; item < sums.size(); ++item) {
    const Bits expected = expected_[item % expected_.size()];
    if (sums[item] == expected) continue;
    return Fault{subject_, Fault::Kind::wrong_answer,
                 fmt::format("wrong answer: work-item {} of group {} gives {}, expected {}", item % group,
                             item / group, sums[item], expected)};
  }
  return std::nullopt;
}

FirstRun build_and_run(const Device& device, const std::vector<Kernel>& kernels, std::uint64_t work_items) {
  // A kernel that declares too large a group need not even build.
  std::vector<Kernel> fitting = kernels;
  const std::size_t limit = device.info().handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
  std::erase_if(fitting, [&](const Kernel& kernel) { return kernel.group_size > limit; });
  FirstRun run;
  if (!fitting.empty()) build_together(device, fitting, work_items, run);
  return run;
}

}  // namespace clgauge::compiler
