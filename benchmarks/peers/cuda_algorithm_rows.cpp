// The matrix product through cuBLAS, and scan and sort through CUB.
#include <cublas_v2.h>

#include "algorithms.hpp"
#include "cuda_workload.hpp"
#include "families/algorithm/keys.hpp"
#include "families/algorithm/matrix.hpp"

namespace clgauge::peers {
namespace {

// Leaves its answer in an array on the device.
template <typename T>
class CudaAlgorithm : public Workload {
 protected:
  void prepare() override { algorithm::require_indexable(n()); }
  void poison() override { out_.poison(); }

  template <typename Function>
  void expect_output(std::uint64_t size, const Function& answer_at) {
    on_host_.resize(size);
    out_.read(on_host_.data());
    expect(std::span(on_host_), answer_at);
  }

  CudaArray<T> out_;

 private:
  std::vector<T> on_host_;
};

class CublasProduct : public CudaWorkload<CudaAlgorithm<float>> {
  static void check_cublas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw Failure("cuBLAS: {}", cublasGetStatusString(status));
  }

  [[nodiscard]] std::uint64_t elements() const { return matrices_.side() * matrices_.side(); }

  void allocate() override {
    matrices_ = algorithm::Matrices(algorithm::side_of(n()));
    declare(matrices_.work(matrices_.side()));
    a_ = {elements(), matrices_.a()};
    b_ = {elements(), matrices_.b()};
    out_ = CudaArray<float>(elements());
    cublasHandle_t handle = nullptr;
    check_cublas(cublasCreate(&handle));
    handle_.reset(handle, cublasDestroy);
  }

  // The default math mode keeps fp32 off the tensor cores. The library is column-major, so b comes first.
  void launch() override {
    const float one = 1, zero = 0;
    const auto side = static_cast<int>(matrices_.side());
    check_cublas(cublasSgemm(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, b_.data(), side,
                             a_.data(), side, &zero, out_.data(), side));
  }

  void fetch_answer() override { check_cuda(cudaDeviceSynchronize()); }
  void check() override { expect_output(elements(), matrices_.c()); }

  algorithm::Matrices matrices_;
  CudaArray<float> a_, b_;
  std::shared_ptr<cublasContext> handle_;
};

// At its best: the scratch is allocated beforehand.
template <typename Problem, auto cub_call>
class CubOnKeys : public CudaWorkload<CudaAlgorithm<unsigned>> {
  void allocate() override {
    problem_ = Problem(n());
    declare(problem_.work());
    in_ = {n(), problem_.input()};
    out_ = CudaArray<unsigned>(n());
    launch();
    scratch_ = CudaArray<std::byte>(scratch_bytes_);
  }

  void launch() override {
    check_cuda(cub_call(scratch_.data(), scratch_bytes_, in_.data(), out_.data(), static_cast<int>(n())));
  }

  void fetch_answer() override { check_cuda(cudaDeviceSynchronize()); }
  void check() override { expect_output(n(), problem_.answer()); }

  Problem problem_;
  CudaArray<unsigned> in_;
  CudaArray<std::byte> scratch_;
  std::size_t scratch_bytes_ = 0;
};

template <typename W>
void add_cuda_algorithm(Family& family, const char* name, const char* description) {
  family.add<W>(name, description).on_both_clocks().over("n", {1 << 24}).spare();
}

void add_algorithm_rows(Family& family) {
  add_cuda_algorithm<CublasProduct>(
      family, "matrix_product_cublas",
      "The product of two fp32 matrices of n elements, by cuBLAS without tensor cores.");
  add_cuda_algorithm<CubOnKeys<algorithm::ScanProblem, cub_scan>>(
      family, "scan_cub", "The exclusive prefix sum of n integers, by CUB.");
  add_cuda_algorithm<CubOnKeys<algorithm::SortProblem, cub_sort>>(family, "sort_cub",
                                                                  "Sort n 32-bit keys, by CUB's radix sort.");
}

const Registration algorithm_rows("algorithm", 0, {}, add_algorithm_rows);

}  // namespace
}  // namespace clgauge::peers
