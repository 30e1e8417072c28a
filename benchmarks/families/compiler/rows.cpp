// Kernels generated from fixed seeds, whose answers the host works out by interpreting them.
#include "families/compiler/evidence.hpp"
#include "families/compiler/generate.hpp"
#include "measure/workload.hpp"

namespace clgauge::compiler {
namespace {

constexpr std::uint64_t kernels_per_row = 8;

class Generated : public Workload {
 public:
  explicit Generated(Barriers barriers) : barriers_(barriers) {}

 private:
  void prepare() override {
    const Stopwatch step;
    if (info().handle.getInfo<CL_DEVICE_PROFILE>() == "EMBEDDED_PROFILE") info().require("cles_khr_int64");
    const std::uint64_t items =
        clock() == Clock::device ? portion(n(), std::uint64_t{distinct_groups} * max_group_size) : n();
    claim_device_memory(kernels_per_row * items * sizeof(cl_ulong));
    std::vector<Kernel> kernels;
    for (std::uint64_t i = 0; i < kernels_per_row; ++i)
      kernels.push_back(generate_kernel(axis("seed") + i, barriers_));
    save_in_advance(kernels);

    FirstRun run = build_and_run(device(), kernels, items);
    fail_on(std::move(run.faults), step);
    kernels_ = std::move(run.loaded);
    if (kernels_.empty()) throw Unsupported("the work-groups or buffers of all its kernels are too large");
    report("kernels", static_cast<double>(kernels_.size()));
  }

  void submit() override {
    for (const LoadedKernel& kernel : kernels_) enqueue(kernel.launch());
  }

  void poison() override {
    for (const LoadedKernel& kernel : kernels_) kernel.poison();
  }

  void check() override {
    const Stopwatch step;
    std::vector<Fault> faults;
    for (const LoadedKernel& kernel : kernels_) {
      if (auto fault = kernel.wrong_answer()) faults.push_back(std::move(*fault));
    }
    fail_on(std::move(faults), step);
  }

  void fail_on(std::vector<Fault> faults, const Stopwatch& step) const {
    if (!faults.empty()) throw Failure("{}", report_faults(device(), std::move(faults), step));
  }

  Barriers barriers_;
  std::vector<LoadedKernel> kernels_;
};

void add_variant(Family& family, const char* name, Barriers barriers, const Values& defaults,
                 std::uint64_t first_seed, std::uint64_t rows, const char* place) {
  Values seeds;
  for (std::uint64_t row = 0; row < rows; ++row) seeds.push_back(first_seed + row * kernels_per_row);
  const std::string description = fmt::format(
      "Check the {} random integer kernels from this seed on, each on n work-items, with barriers {}.",
      kernels_per_row, place);
  family.add<Generated>(name, description, barriers)
      .check_only()
      .over("seed", defaults, seeds)
      .over("n", {1 << 12});
}

// Apart, so that a driver which has always got one kind wrong is still watched on the others.
void add_rows(Family& family) {
  family.add<Generated>("speed", "Time the kernels of a `straight` row together.", Barriers::straight)
      .on_device_clock()
      .over("seed", {}, {0})
      .over("n", {family.device().by_shape(1U << 18, 1U << 14)});
  add_variant(family, "straight", Barriers::straight, {0}, 0, 16, "between divergent branches and loops");
  add_variant(family, "looped", Barriers::looped, {}, 1000, 12, "inside loops");
  // PoCL 6.0 crashes on seed 2004. So that row is no default, and few rows come after it.
  add_variant(family, "conditional", Barriers::conditional, {2008}, 2000, 4, "that a whole group may skip");
}

// Any change to what a seed gives needs a new revision. A test notices such changes.
const Registration registration("compiler", 1, {}, add_rows);

}  // namespace
}  // namespace clgauge::compiler
