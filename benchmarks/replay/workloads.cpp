#include "replay/workloads.hpp"

#include <set>

#include "measure/workload.hpp"
#include "opencl/footprint.hpp"
#include "platform/os.hpp"
#include "replay/buffer.hpp"
#include "replay/limits.hpp"
#include "support/hash.hpp"

namespace clgauge::replay {
namespace {

cl::NDRange as_range(const std::vector<std::size_t>& sizes) {
  if (sizes.empty()) return cl::NullRange;
  if (sizes.size() == 1) return {sizes[0]};
  return sizes.size() == 2 ? cl::NDRange(sizes[0], sizes[1]) : cl::NDRange(sizes[0], sizes[1], sizes[2]);
}

// Runs a check of the plan, for a device that its author did not have.
void skip_unless(const std::function<void()>& check) {
  try {
    check();
  } catch (const UsageError& error) {
    throw Unsupported("{}", error.what());
  }
}

// One launch of the built kernel. It declares no work, so it is never batched: a batch would run on its own
// output.
class Run : public Workload {
 public:
  explicit Run(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)) {}

 protected:
  void prepare() override {
    if (!plan_->build_failure.empty()) throw Failure("{}", plan_->build_failure);
    if (plan_->code->kind() == Code::Kind::spirv && !info().takes_spirv) {
      throw Unsupported("the driver takes no SPIR-V");
    }
    skip_unless([&] { check_local_memory(*plan_, info()); });
    if (plan_->code->may_print()) printed_.emplace();
    allocate();
    // The first check learns which inputs the kernel changes, before a second launch could run on them.
    build(*plan_->code);
    poison();
    launch_and_check();
  }

  void before_trial() override {
    for (const auto& [position, buffer] : buffers_) buffer.restore();
    if (printed_) printed_->take();
  }

  void submit() override { launch(event()); }

  void poison() override {
    for (const auto& [position, buffer] : buffers_) buffer.poison_output();
  }

  void check() override {
    Hash digest;
    bool has_unchecked_output = false, varies = false;
    double deviation = 0;
    for (auto& [position, buffer] : buffers_) {
      digest.add(buffer.check(plan_->leeway));
      has_unchecked_output = has_unchecked_output || buffer.is_unchecked_output();
      varies = varies || plan_->arguments[position].varies;
      deviation = std::max(deviation, buffer.deviation());
    }
    if (deviation > 0) report("deviation", deviation);
    if (plan_->has_telling_output() && !has_unchecked_output) return;
    remark("unchecked", true);
    digests_.insert(digest.hex());
    if (digests_.size() == 1 && !buffers_.empty() && !varies) {
      remark("digest", digest.hex());
    } else {
      withdraw_remark("digest");
    }
  }

  void build(const Code& code) {
    kernel_ = cl::Kernel(code.build(device().context()), plan_->name.c_str());
    for (cl_uint i = 0; i < plan_->parameter_count; ++i) {
      const Argument& argument = plan_->arguments[i];
      if (argument.owns_memory() || argument.kind == Argument::Kind::view) {
        buffers_.at(argument.owns_memory() ? i : argument.view.owner).pass(kernel_, i, argument.view);
      } else if (argument.kind == Argument::Kind::sampler) {
        kernel_.setArg(i, samplers_.at(i));
      } else if (argument.kind == Argument::Kind::null) {
        kernel_.setArg(i, cl::Buffer());
      } else {
        set_argument(kernel_, i, argument);
      }
    }
  }

  void launch_and_check() {
    try {
      launch(nullptr);
    } catch (const cl::Error&) {
      // Only now, since NVIDIA runs larger groups than it admits to.
      skip_unless([&] { check_local_size(*plan_, kernel_, info()); });
      throw;
    }
    queue().finish();
    Run::check();
  }

  std::shared_ptr<const Plan> plan_;
  cl::Kernel kernel_;

 private:
  void allocate() {
    std::uint64_t bytes = 0;
    for (const auto& argument : plan_->arguments) bytes += Buffer::device_bytes_for(argument);
    claim_device_memory(bytes);
    for (std::size_t i = 0; i < plan_->arguments.size(); ++i) {
      const Argument& argument = plan_->arguments[i];
      if (argument.owns_memory()) buffers_.try_emplace(i, device(), argument);
      if (argument.kind != Argument::Kind::sampler) continue;
      const auto [normalized, addressing, filter] = argument.sampler;
      samplers_.try_emplace(i, device().context(), normalized, addressing, filter);
    }
  }

  void launch(cl::Event* event) const {
    queue().enqueueNDRangeKernel(kernel_, offset_, global_, local_, nullptr, event);
  }

  cl::NDRange offset_ = as_range(plan_->offset), global_ = as_range(plan_->global),
              local_ = as_range(plan_->local);
  std::map<std::size_t, Buffer> buffers_;  // by position, as are the samplers
  std::map<std::size_t, cl::Sampler> samplers_;
  std::set<std::string> digests_;
  std::optional<os::CapturedOutput> printed_;  // or printf would end up in the table or the JSON
};

// The row that stands for the kernel in its program's time.
class Execution : public Run {
 public:
  using Run::Run;

 private:
  void prepare() override {
    Run::prepare();
    if (plan_->device_share > 0) report("device_share", plan_->device_share);
    if (!plan_->reports_footprint) return;
    for (const auto& [field, bytes] : footprint_of({&kernel_, 1}, info().handle)) remark(field, bytes);
  }
};

class Rebuild : public Run {
 public:
  Rebuild(const std::shared_ptr<const Plan>& plan, bool is_cold)
      : Run(plan), code_(*plan->code), is_cold_(is_cold) {}

 protected:
  void before_trial() override {
    Run::before_trial();
    kernel_ = {};
    if (is_cold_) code_ = plan_->code->unseen();
  }

  void submit() override {
    build(code_);
    Run::submit();
  }

  Code code_;

 private:
  bool is_cold_;
};

class Build : public Rebuild {
 public:
  explicit Build(const std::shared_ptr<const Plan>& plan) : Rebuild(plan, /*is_cold=*/true) {}

 private:
  void submit() override { build(code_); }
  void check() override { launch_and_check(); }
};

}  // namespace

void add_rows(Family& family, const std::shared_ptr<const Plan>& plan) {
  std::vector<Variant*> on_the_host;
  const bool is_source = plan->code->kind() == Code::Kind::source;
  const char* const build =
      is_source ? "Build your source so that no cache has seen it, up to a kernel with its arguments."
                : "Build your SPIR-V or binary again, up to a kernel with its arguments.";
  on_the_host.push_back(&family.add<Build>("build", build, plan).ends(Ending::on_return));
  if (is_source) {
    on_the_host.push_back(&family.add<Rebuild>(
        "first_launch", "Build your source cold and finish its first launch, since drivers compile lazily.",
        plan, true));
  }
  on_the_host.push_back(&family.add<Rebuild>(
      "rebuild", "Build your code again, create the kernel, launch it and wait.", plan, false));
  on_the_host.push_back(&family.add<Run>("launch", "Launch your kernel and wait for it.", plan));
  family.add<Execution>("execution", "Your kernel from start to end, on the device's clock.", plan)
      .on_device_clock();
  // Cold builds of a whole program's kernels would take hours.
  if (plan->captured_on.empty()) return;
  for (Variant* variant : on_the_host) variant->spare();
}

}  // namespace clgauge::replay
