#include <array>
#include <atomic>

#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

class Histogram : public Algorithm {
 protected:
  [[nodiscard]] Code code() const override {
    return {{"algorithm_histogram.cl"},
            {"histogram_clear", "histogram_add"},
            fmt::format("-DBINS={} -DBLOCK={}", bins, block),
            bins * sizeof(cl_uint)};
  }

  void set_up() override {
    count_ = part_of(size(), block);
    const std::uint64_t bytes = count_ * sizeof(cl_uint);
    declare({.bytes = bytes, .working_set = bytes, .items = bytes, .item_unit = "byte"});
    words_ = input<cl_uint>(count_, [](cl_uint i) { return word_at(i); });
    totals_ = output<cl_uint>(bins);

    for_each_chunk(count_, chunk_bytes / sizeof(cl_uint), [&](const Chunk& chunk) {
      std::array<cl_uint, bins> of_chunk{};
      for (std::uint64_t i = chunk.begin; i < chunk.begin + chunk.size; ++i) {
        for (const auto byte : std::bit_cast<std::array<cl_uchar, 4>>(word_at(i))) ++of_chunk[byte];
      }
      for (cl_uint bin = 0; bin < bins; ++bin) expected_[bin] += of_chunk[bin];
    });
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {in_groups(1, "histogram_clear", totals_),
            in_groups(divide_up(count_, block), "histogram_add", totals_, words_, count_)};
  }

  void verify() const override {
    totals_.expect([&](std::uint64_t bin) { return expected_[bin].load(); });
  }

 private:
  static constexpr cl_uint bins = 256, block = 1 << 14;

  // Uneven, as real data is: the lowest quarter of the bins get nine times as much as the highest.
  static cl_uint word_at(std::uint64_t index) {
    return random_word(index) & (random_word(index, 1) | 0x3F3F3F3F);
  }

  cl_uint count_ = 0;
  Array<cl_uint> words_, totals_;
  std::array<std::atomic<cl_uint>, bins> expected_{};
};

}  // namespace

void add_histogram(Family& family) {
  add_algorithm<Histogram>(
      family,
      {"histogram", "A histogram of the bytes of n words, by local and global atomics.", 1 << 24, 1 << 20});
}

}  // namespace clgauge::algorithm
