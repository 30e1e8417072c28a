// The matrix product through CLBlast, with the tuning that it ships.
#include "families/algorithm/matrix.hpp"

// After our headers, which configure OpenCL's.
#include <clblast.h>

namespace clgauge::peers {
namespace {

// At its best: the scratch is allocated beforehand.
class ClblastProduct : public Workload {
 public:
  // Its programs would stay loaded, and slow later rows.
  ~ClblastProduct() override { clblast::ClearCache(); }

 private:
  static constexpr auto layout = clblast::Layout::kRowMajor;
  static constexpr auto as_is = clblast::Transpose::kNo;

  static void check_clblast(clblast::StatusCode status) {
    if (status != clblast::StatusCode::kSuccess) throw Failure("CLBlast: error {}", static_cast<int>(status));
  }

  void prepare() override {
    algorithm::require_indexable(n());
    matrices_ = algorithm::Matrices(algorithm::side_of(n()));
    const std::size_t side = matrices_.side();
    declare(matrices_.work(side));
    a_ = array_of<float>(side * side, matrices_.a());
    b_ = array_of<float>(side * side, matrices_.b());
    c_ = Array<float>(device(), side * side);

    cl_command_queue plain = queue()();
    std::size_t scratch_bytes = 0;
    check_clblast(clblast::GemmTempBufferSize<float>(layout, as_is, as_is, side, side, side, 0, side, 0, side,
                                                     0, side, &plain, scratch_bytes));
    if (scratch_bytes > 0) scratch_ = device().buffer(scratch_bytes);
  }

  void submit() override {
    cl_command_queue plain = queue()();
    const std::size_t side = matrices_.side();
    check_clblast(clblast::Gemm(layout, as_is, as_is, side, side, side, 1.0F, a_.buffer()(), 0, side,
                                b_.buffer()(), 0, side, 0.0F, c_.buffer()(), 0, side, &plain, nullptr,
                                scratch_()));
  }

  // With a number, since some of its kernels multiply the old c by zero.
  void poison() override {
    c_.generate([](std::uint64_t) { return 0.5F; });
  }
  void check() override { c_.expect(matrices_.c()); }

  algorithm::Matrices matrices_;
  Array<float> a_, b_, c_;
  cl::Buffer scratch_;
};

void add_clblast_rows(Family& family) {
  family
      .add<ClblastProduct>("matrix_product_clblast",
                           "The product of two fp32 matrices of n elements, by CLBlast.")
      .over("n", {4096 * 4096})
      .spare();
}

const Registration clblast_rows("algorithm", 0, {}, add_clblast_rows);

}  // namespace
}  // namespace clgauge::peers
