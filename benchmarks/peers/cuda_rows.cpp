// Count, add and pi through Thrust and CUB.
#include "algorithms.hpp"
#include "cuda_workload.hpp"
#include "families/count.hpp"
#include "families/pi.hpp"
#include "families/vector_add.hpp"

namespace clgauge::peers {
namespace {

class ThrustCount : public CudaWorkload<count::Problem> {
  void allocate() override { values_ = {n(), count::value_at}; }
  void launch() override { answer_ = thrust_count(values_.data(), n(), count::wanted); }

  CudaArray<int> values_;
};

// At its best: the scratch is allocated beforehand, and the answer is copied to pinned memory.
class CubCount : public CudaWorkload<count::Problem> {
  void allocate() override {
    if (n() >= std::uint64_t{1} << 32) throw Unsupported("this call has 32-bit offsets");
    values_ = {n(), count::value_at};
    total_ = CudaArray<unsigned>(1);
    void* pinned = nullptr;
    check_cuda(cudaMallocHost(&pinned, sizeof(unsigned)));
    host_total_.reset(static_cast<unsigned*>(pinned), cudaFreeHost);
    launch();
    scratch_ = CudaArray<std::byte>(scratch_bytes_);
  }

  void launch() override {
    check_cuda(cub_count(scratch_.data(), scratch_bytes_, values_.data(), n(), count::wanted, total_.data()));
  }

  void fetch_answer() override {
    total_.read(host_total_.get());
    answer_ = *host_total_;
  }

  void poison() override {
    Problem::poison();
    total_.poison();
  }

  CudaArray<int> values_;
  CudaArray<unsigned> total_;
  CudaArray<std::byte> scratch_;
  std::size_t scratch_bytes_ = 0;
  std::shared_ptr<unsigned> host_total_;
};

class Addition : public Workload {
 protected:
  void prepare() override { declare(vector_add::work_of(n())); }
};

class ThrustAdd : public CudaWorkload<Addition> {
  void allocate() override {
    a_ = {n(), vector_add::a_at};
    b_ = {n(), vector_add::b_at};
    c_ = CudaArray<int>(n());
    host_c_.resize(n());
  }

  void launch() override { thrust_add(a_.data(), b_.data(), c_.data(), n()); }
  void fetch_answer() override { check_cuda(cudaDeviceSynchronize()); }
  void poison() override { c_.poison(); }
  void check() override {
    c_.read(host_c_.data());
    expect(std::span(host_c_), vector_add::c_at);
  }

  CudaArray<int> a_, b_, c_;
  std::vector<int> host_c_;
};

class ThrustPi : public CudaWorkload<pi::Problem> {
  void launch() override { sum_ = thrust_pi_sum(n(), step()); }
  void check() override { check_sum<double>(std::sqrt(static_cast<double>(n()))); }
};

void add_count_rows(Family& family) {
  family.add<ThrustCount>("thrust", "Count the 4s among n ints by thrust::count.")
      .over("n", family.sizes(), family.all_sizes());
  family.add<CubCount>("cub", "Count the 4s among n ints by CUB's reduction and a 4-byte copy.")
      .on_both_clocks()
      .over("n", family.sizes(), family.all_sizes());
}

void add_vector_add_rows(Family& family) {
  family.add<ThrustAdd>("thrust", "c = a + b over n ints, by thrust::transform.")
      .on_both_clocks()
      .over("n", family.sizes(), family.all_sizes());
}

void add_pi_rows(Family& family) {
  pi::over_sizes(family.add<ThrustPi>("thrust", "Pi from n terms in fp64, by thrust::transform_reduce."),
                 family);
}

const Registration count_rows("count", 0, {}, add_count_rows);
const Registration vector_add_rows("vector_add", 0, {}, add_vector_add_rows);
const Registration pi_rows("pi", 0, {}, add_pi_rows);

}  // namespace
}  // namespace clgauge::peers
