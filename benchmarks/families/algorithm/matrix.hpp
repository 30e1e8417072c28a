// The problem of algorithm/matrix_product, which its peers share: c = a b, all square and row-major.
#pragma once

#include <numeric>

#include "families/algorithm/data.hpp"
#include "measure/workload.hpp"

namespace clgauge::algorithm {

// The rows of a and the columns of b are of a few kinds, so a small table holds every element of c.
class Matrices {
 public:
  Matrices() = default;
  explicit Matrices(cl_uint side) : side_(side) {
    const auto line_value = [](std::uint64_t seed) {
      return [=](std::uint64_t i) { return small_integer(15, i, seed); };
    };
    rows_ = generated<int>(kinds * side, line_value(1));
    columns_ = generated<int>(kinds * side, line_value(2));
    products_ = generated<int>(kinds * kinds, [&](std::uint64_t pair) {
      const int* row = &rows_[pair / kinds * side];
      return std::inner_product(row, row + side, &columns_[pair % kinds * side], 0);
    });
  }

  [[nodiscard]] cl_uint side() const { return side_; }

  // Of so many rows of c.
  [[nodiscard]] Work work(std::uint64_t rows) const {
    return {.working_set = (2 * rows + side_) * side_ * sizeof(float),
            .items = 2 * rows * side_ * side_,
            .item_unit = "FLOP"};
  }

  // Functions of an element's index.
  [[nodiscard]] auto a() const {
    return [this](cl_uint i) { return rows_[kind_of(i / side_, kinds) * side_ + i % side_]; };
  }
  [[nodiscard]] auto b() const {
    return [this](cl_uint i) { return columns_[kind_of(i % side_, kinds) * side_ + i / side_]; };
  }
  [[nodiscard]] auto c() const {
    return [this](cl_uint i) {
      return products_[kind_of(i / side_, kinds) * kinds + kind_of(i % side_, kinds)];
    };
  }

 private:
  static constexpr cl_uint kinds = 32;

  cl_uint side_ = 0;
  std::vector<int> rows_, columns_, products_;
};

}  // namespace clgauge::algorithm
