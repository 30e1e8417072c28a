#include "families/algorithm/matrix.hpp"

#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

class MatrixProduct : public Algorithm {
 protected:
  [[nodiscard]] unsigned best_group_items() const override { return info().by_shape(256U, 1U); }
  [[nodiscard]] unsigned tile_rows() const { return info().by_shape(8 * group().down, 96U); }
  [[nodiscard]] unsigned tile_columns() const { return info().by_shape(8 * group().across, 32U); }

  [[nodiscard]] Code code() const override {
    const unsigned slice_floats = std::min(8U, group().items()) * (tile_rows() + 4 + tile_columns());
    return {{"algorithm_matrix.cl"},
            {"matrix_product"},
            fmt::format("-DSIDE={} -DTILE_ROWS={} -DTILE_COLUMNS={}", side_of(size()), tile_rows(),
                        tile_columns()),
            info().by_shape<std::uint64_t>(2 * slice_floats * sizeof(float), 0)};
  }

  void set_up() override {
    const cl_uint side = side_of(size());
    matrices_ = Matrices(side);
    rows_ = part_of(side, tile_rows());
    declare(matrices_.work(rows_));
    a_ = input<float>(rows_ * side, matrices_.a());
    b_ = input<float>(side * side, matrices_.b());
    c_ = output<float>(rows_ * side);
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {{kernel("matrix_product", c_, a_, b_, rows_),
             {divide_up(matrices_.side(), tile_columns()) * group().items(), divide_up(rows_, tile_rows())},
             {group().items(), 1}}};
  }

  void verify() const override { c_.expect(matrices_.c()); }

 private:
  Matrices matrices_;
  cl_uint rows_ = 0;
  Array<float> a_, b_, c_;
};

}  // namespace

void add_matrix_product(Family& family) {
  add_algorithm<MatrixProduct>(
      family, {"matrix_product",
               "A tiled product of two square fp32 matrices of n elements each: 16777216 is 4096 by 4096.",
               4096 * 4096,
               1024 * 1024,
               {1024 * 1024, 3001 * 3001, 4096 * 4096}})
      .limited_by("fp32");
}

}  // namespace clgauge::algorithm
