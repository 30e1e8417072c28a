#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

class SparseProduct : public Algorithm {
 protected:
  [[nodiscard]] Code code() const override {
    return {{"algorithm_sparse.cl"},
            {"sparse_product"},
            fmt::format("-DLANES={}", lanes()),
            group().items() * sizeof(float)};
  }

  void set_up() override {
    rows_ = part_of(divide_up(size(), mean_length), 1 << 10);
    const std::uint64_t entries = start_of(rows_),
                        bytes = (2 * entries + 3 * std::uint64_t{rows_}) * sizeof(float);
    declare({.bytes = bytes, .working_set = bytes, .items = entries, .item_unit = "entry"});
    starts_ = input<cl_uint>(rows_ + 1, start_of);
    columns_ = input<cl_uint>(entries, [](cl_uint entry) { return column_of(entry); });
    values_ = input<float>(entries, [](cl_uint entry) { return value_of(entry); });
    x_ = input<float>(rows_ + band, x_at);
    y_ = output<float>(rows_);

    expected_.resize(rows_);
    for_each_chunk(rows_, 1 << 14, [&](const Chunk& chunk) {
      for (cl_uint row = chunk.begin; row < chunk.begin + chunk.size; ++row) {
        for (cl_uint entry = start_of(row), end = start_of(row + 1); entry < end; ++entry)
          expected_[row] += value_of(entry) * x_at(column_of(entry));
      }
    });
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {for_items(rows_ * lanes(), "sparse_product", y_, starts_, columns_, values_, x_, rows_)};
  }

  void verify() const override {
    y_.expect([&](std::uint64_t row) { return expected_[row]; });
  }

 private:
  // Rows have 1 to 31 entries, in a band beside the diagonal, as those of a mesh do.
  static constexpr cl_uint mean_length = 16, band = 4096;

  static cl_uint start_of(cl_uint row) {
    return row == 0 ? 0 : row * mean_length + random_below(mean_length, row);
  }
  static cl_uint column_of(cl_uint entry) { return entry / mean_length + random_below(band, entry, 1); }
  static int value_of(cl_uint entry) { return small_integer(100, entry, 2); }
  static int x_at(cl_uint column) { return small_integer(4000, column, 3); }

  [[nodiscard]] unsigned lanes() const { return std::min(4U, group().items()); }

  cl_uint rows_ = 0;
  Array<cl_uint> starts_, columns_;
  Array<float> values_, x_, y_;
  std::vector<int> expected_;
};

}  // namespace

void add_sparse_product(Family& family) {
  add_algorithm<SparseProduct>(
      family,
      {"sparse_product", "A sparse fp32 matrix of n entries in uneven compressed rows, times a vector.",
       1 << 24, 1 << 21});
}

}  // namespace clgauge::algorithm
