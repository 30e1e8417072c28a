#include <array>

#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

class Stencil : public Algorithm {
 protected:
  [[nodiscard]] Code code() const override {
    return {{"algorithm_stencil.cl"},
            {"stencil"},
            fmt::format("-DRADIUS={} -DITEM_ROWS={}", radius, item_rows),
            (group().down * item_rows + 2 * radius) * (group().across + 2 * radius) * sizeof(float)};
  }

  void set_up() override {
    const cl_uint width = side_of(size()), height = part_of(width, group().down * item_rows);
    const std::uint64_t cells = width * height, bytes = 2 * cells * sizeof(float);
    declare({.bytes = bytes, .working_set = bytes, .items = cells, .item_unit = "cell"});
    across_ = Line(width, along_row, 1);
    down_ = Line(height, along_column, 2);
    in_ = input<float>(cells, [&](cl_uint i) { return across_.plain[i % width] * down_.plain[i / width]; });
    along_row_ = input<float>(taps, [](cl_uint tap) { return along_row[tap]; });
    along_column_ = input<float>(taps, [](cl_uint tap) { return along_column[tap]; });
    out_ = output<float>(cells);
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {over_plane(across_.size(), divide_up(down_.size(), item_rows), "stencil", out_, in_, along_row_,
                       along_column_, across_.size(), down_.size())};
  }

  void verify() const override {
    out_.expect([&](cl_uint i) {
      const cl_uint x = i % across_.size(), y = i / across_.size();
      return across_.weighted[x] * down_.plain[y] + across_.plain[x] * down_.weighted[y];
    });
  }

 private:
  static constexpr cl_uint radius = 2, taps = 2 * radius + 1, item_rows = 4;
  using Weights = std::array<int, taps>;
  static constexpr Weights along_row = {1, -2, 3, 5, -7}, along_column = {-4, 6, 8, -9, 10};

  // A cell is its column's number times its row's, so the stencil can be applied to each line of numbers
  // alone.
  struct Line {
    Line() = default;
    Line(cl_uint length, const Weights& weights, std::uint64_t seed)
        : plain(generated<int>(length, [=](std::uint64_t i) { return 1 + random_below(500, i, seed); })),
          weighted(length) {
      for (cl_uint i = 0; i < length; ++i) {
        for (cl_uint tap = 0; tap < taps; ++tap) {
          if (i + tap >= radius && i + tap - radius < length)
            weighted[i] += weights[tap] * plain[i + tap - radius];
        }
      }
    }

    [[nodiscard]] cl_uint size() const { return plain.size(); }

    std::vector<int> plain, weighted;
  };

  Line across_, down_;
  Array<float> in_, along_row_, along_column_, out_;
};

}  // namespace

void add_stencil(Family& family) {
  add_algorithm<Stencil>(
      family, {"stencil", "A nine-point stencil on a square grid of n floats, through tiles in local memory.",
               1 << 24, 1 << 22});
}

}  // namespace clgauge::algorithm
