#include "replay/workloads.hpp"

#include <set>

#include "measure/workload.hpp"
#include "platform/os.hpp"
#include "replay/buffer.hpp"
#include "support/hash.hpp"

namespace clgauge::replay {
namespace {

cl::NDRange as_range(const std::vector<std::size_t>& sizes) {
  if (sizes.empty()) return cl::NullRange;
  if (sizes.size() == 1) return {sizes[0]};
  return sizes.size() == 2 ? cl::NDRange(sizes[0], sizes[1]) : cl::NDRange(sizes[0], sizes[1], sizes[2]);
}

// One launch of the built kernel. It declares no work, so it is never batched: a batch would run on its own
// output.
class Run : public Workload {
 public:
  explicit Run(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)) {}

 protected:
  void prepare() override {
    if (plan_->code.may_print()) printed_.emplace();
    std::uint64_t bytes = 0;
    for (const auto& argument : plan_->arguments) bytes += is_buffer(argument) ? argument.bytes() : 0;
    claim_device_memory(bytes);
    for (const auto& argument : plan_->arguments) {
      if (is_buffer(argument)) buffers_.emplace_back(device(), argument);
    }
    // The first check learns which inputs the kernel changes, before a second launch could run on them.
    build(plan_->code);
    poison();
    launch_and_check();
  }

  void before_trial() override {
    for (const auto& buffer : buffers_) buffer.restore();
    if (printed_) printed_->take();
  }

  void submit() override { enqueue(launch_); }

  void poison() override {
    for (const auto& buffer : buffers_) buffer.poison_output();
  }

  void check() override {
    Hash digest;
    bool is_checked = plan_->has_expected_output();
    for (auto& buffer : buffers_) {
      digest.add(buffer.check(plan_->tolerance));
      is_checked = is_checked && !buffer.is_unchecked_output();
    }
    if (is_checked) return;
    remark("unchecked", true);
    digests_.insert(digest.hex());
    if (digests_.size() == 1 && !buffers_.empty()) {
      remark("digest", digest.hex());
    } else {
      withdraw_remark("digest");
    }
  }

  void build(const Code& code) {
    launch_ = {cl::Kernel(code.build(device().context()), plan_->name.c_str()), as_range(plan_->global),
               as_range(plan_->local)};
    auto buffer = buffers_.begin();
    for (cl_uint i = 0; i < plan_->arguments.size(); ++i) {
      if (is_buffer(plan_->arguments[i])) {
        launch_.kernel.setArg(i, (buffer++)->buffer());
      } else {
        set_argument(launch_.kernel, i, plan_->arguments[i]);
      }
    }
  }

  void launch_and_check() {
    launch_.enqueue(queue());
    queue().finish();
    Run::check();
  }

  std::shared_ptr<const Plan> plan_;
  Launch launch_;

 private:
  static bool is_buffer(const Argument& argument) { return argument.passing == Passing::buffer; }

  std::vector<Buffer> buffers_;
  std::set<std::string> digests_;
  std::optional<os::CapturedOutput> printed_;  // or printf would end up in the table or the JSON
};

class Rebuild : public Run {
 public:
  Rebuild(const std::shared_ptr<const Plan>& plan, bool is_cold)
      : Run(plan), code_(plan->code), is_cold_(is_cold) {}

 protected:
  void before_trial() override {
    Run::before_trial();
    launch_ = {};
    if (is_cold_) code_ = plan_->code.unseen();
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
  if (plan->code.kind() == Code::Kind::source) {
    family
        .add<Build>("build",
                    "Build your source so that no cache has seen it, up to a kernel with its arguments.",
                    plan)
        .ends(Ending::on_return);
    family.add<Rebuild>("first_launch",
                        "Build your source cold and finish its first launch, since drivers compile lazily.",
                        plan, true);
  } else {
    family.add<Build>("build", "Build your SPIR-V or binary again, up to a kernel with its arguments.", plan)
        .ends(Ending::on_return);
  }
  family.add<Rebuild>("rebuild", "Build your code again, create the kernel, launch it and wait.", plan,
                      false);
  family.add<Run>("launch", "Launch your kernel and wait for it.", plan);
  family.add<Run>("execution", "Your kernel from start to end, on the device's clock.", plan)
      .on_device_clock();
}

}  // namespace clgauge::replay
