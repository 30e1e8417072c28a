#include "families/algorithm/matrix.hpp"

#include <algorithm>
#include <array>

#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

class MatrixProduct : public Algorithm {
 protected:
  [[nodiscard]] unsigned best_group_items() const override {
    return info().by_shape(quickest_tiling().items, 1U);
  }

  [[nodiscard]] Code code() const override {
    const auto [rows, columns] = tile();
    const std::string options =
        fmt::format("-DSIDE={} -DTILE_ROWS={} -DTILE_COLUMNS={}", side_of(size()), rows, columns);
    if (info().shape == Shape::cpu)
      return {{"algorithm_matrix_cpu.cl"},
              {"matrix_product"},
              fmt::format("{} -DBAND_ROWS={}", options, band_rows)};
    return {{"algorithm_matrix.cl"},
            {"matrix_product"},
            fmt::format("{} -DDEPTH={}", options, depth),
            2 * depth * (rows + 4 + columns) * sizeof(float)};
  }

  void set_up() override {
    const cl_uint side = side_of(size());
    matrices_ = Matrices(side);
    rows_ = part_of(side, info().by_shape(tile().rows, band_rows));
    declare(matrices_.work(rows_));
    a_ = input<float>(rows_ * side, matrices_.a());
    b_ = input<float>(side * side, matrices_.b());
    c_ = output<float>(rows_ * side);
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {{kernel("matrix_product", c_, a_, b_, rows_),
             {divide_up(matrices_.side(), tile().columns) * group().items(), divide_up(rows_, tile().rows)},
             {group().items(), 1}}};
  }

  void verify() const override { c_.expect(matrices_.c()); }

 private:
  struct Tile {
    unsigned rows, columns;
  };

  // A way to share the work on a GPU, and what an element then costs on an H200.
  struct Tiling {
    unsigned items, item_rows;
    double cost;

    [[nodiscard]] Tile tile(const Group& group) const { return {item_rows * group.down, 8 * group.across}; }
  };

  static constexpr std::array<Tiling, 3> tilings = {{{256, 8, 1}, {128, 12, 1.02}, {128, 8, 1.06}}};
  static constexpr unsigned depth = 8;

  // A band's sums take twelve of AVX2's sixteen registers.
  static constexpr unsigned band_rows = 6;
  static constexpr Tile cpu_tile = {16 * band_rows, 32};

  // The product lasts as long as the compute unit with the most tiles, so smaller tiles are often quicker.
  [[nodiscard]] Tiling quickest_tiling() const {
    return std::ranges::min(tilings, {}, [&, side = side_of(size())](const Tiling& tiling) {
      const auto [rows, columns] = tiling.tile(Group::of(tiling.items));
      const std::uint64_t tiles = divide_up(side, rows) * divide_up(side, columns);
      return static_cast<double>(divide_up(tiles, info().compute_units) * rows * columns) * tiling.cost;
    });
  }

  [[nodiscard]] Tile tile() const { return info().by_shape(quickest_tiling().tile(group()), cpu_tile); }

  Matrices matrices_;
  cl_uint rows_ = 0;
  Array<float> a_, b_, c_;
};

}  // namespace

void add_matrix_product(Family& family) {
  add_algorithm<MatrixProduct>(
      family,
      {.name = "matrix_product",
       .description =
           "A tiled product of two square fp32 matrices of n elements each: 16777216 is 4096 by 4096.",
       .gpu_size = 4096 * 4096,
       .cpu_size = 1024 * 1024,
       .more_sizes = {1024 * 1024, 3001 * 3001, 4096 * 4096}})
      .limited_by("fp32");
}

}  // namespace clgauge::algorithm
