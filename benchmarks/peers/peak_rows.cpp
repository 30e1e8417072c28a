// The peaks that OpenCL reaches only through inline PTX, by the same instructions through CUDA.
#include "cuda_workload.hpp"
#include "families/compute.hpp"
#include "families/compute_tensor.hpp"
#include "peak_kernels.hpp"

namespace clgauge::peers {
namespace {

using namespace compute;

// A kernel that leaves one word for each thread.
template <typename Problem>
class CudaPeak : public CudaWorkload<Problem> {
 public:
  using CudaWorkload<Problem>::CudaWorkload;

 protected:
  void allocate_output(std::uint64_t threads) {
    output_ = CudaArray<unsigned>(threads);
    words_.resize(threads);
  }

  std::span<unsigned> read_output() {
    output_.read(words_.data());
    return words_;
  }

  CudaArray<unsigned> output_;

 private:
  void fetch_answer() override { check_cuda(cudaDeviceSynchronize()); }
  void poison() override { output_.poison(); }

  std::vector<unsigned> words_;
};

struct ChainKind {
  LaunchChains launch;
  EndOfPair end_of;
  unsigned steps, products_per_step;
  const char* unit;
};

class ChainProblem : public Workload {
 public:
  explicit ChainProblem(const ChainKind& kind) : kind_(kind) {}

 protected:
  void prepare() override {
    const std::uint64_t per_group =
        std::uint64_t{2} * chain_pairs * kind_.products_per_step * kind_.steps * chain_group;
    groups_ = std::max<std::uint64_t>(n() / per_group / info().compute_units, 1) * info().compute_units;
    declare({.items = 2 * per_group * groups_, .item_unit = kind_.unit});
  }

  ChainKind kind_;
  std::uint64_t groups_ = 0;
};

class CudaChains : public CudaPeak<ChainProblem> {
 public:
  using CudaPeak::CudaPeak;

 private:
  void allocate() override {
    seeds_ = {2 * starts * chain_pairs, seed_at};
    allocate_output(groups_ * chain_group);
  }

  void launch() override {
    kind_.launch(groups_, output_.data(), seeds_.data(), starts, kind_.steps / chain_steps_per_round);
  }

  void check() override {
    const ChainSums sums = chain_sums(kind_.end_of, chain_pairs, kind_.steps);
    expect(read_output(), [&](std::uint64_t thread) { return sums[thread % starts]; });
  }

  CudaArray<int> seeds_;
};

class CudaTensor : public CudaPeak<TensorProblem> {
 public:
  using CudaPeak::CudaPeak;

 private:
  void allocate() override {
    a_ = {rows * words_per_line, words_from_line(0)};
    b_ = {columns * words_per_line, words_from_line(rows)};
    allocate_output(groups_ * group);
  }

  void launch() override {
    unsigned *digests = output_.data(), *a = a_.data(), *b = b_.data();
    std::array<void*, 4> arguments = {&digests, &a, &b, &rounds_};
    check_cuda(
        cudaLaunchKernel(tensor_kernel(format_.code, warps()), groups_, group, arguments.data(), 0, nullptr));
  }

  void check() override { expect(read_output(), digest_at()); }

  CudaArray<unsigned> a_, b_;
};

void add_peak_rows(Family& family) {
  const auto add_chains = [&](const char* name, const char* description, const ChainKind& kind) {
    family.add<CudaChains>(name, description, kind).on_device_clock().over("n", {std::uint64_t{1} << 36});
  };
  add_chains("cuda_fp16", "About n multiply-adds by CUDA's __hfma2.",
             {launch_fp16_chains, end_of_pair<counting>, 2048, 1, "FLOP"});
  add_chains("cuda_int_dot", "About n multiply-adds by CUDA's __dp4a.",
             {launch_dot_chains, end_of_pair<squaring_dot>, 8192, 4, "op"});
  for (const TensorFormat& format : tensor_formats) {
    over_tensor_sizes(family.add<CudaTensor>(fmt::format("cuda_tensor_{}", format.name),
                                             "The tensor cores' kernel, compiled by nvcc.", format),
                      family.device());
  }
}

const Registration peak_rows("compute", 0, {}, add_peak_rows);

}  // namespace
}  // namespace clgauge::peers
