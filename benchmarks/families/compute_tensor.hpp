// The matrix product of compute_tensor.cl, as the host works it out. The peers share it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "families/compute_ptx.hpp"
#include "measure/workload.hpp"

namespace clgauge::compute {

struct TensorFormat {
  unsigned code;  // FORMAT in the kernel
  const char *name, *unit;
  unsigned bits;
  cl_uint (*encode)(int number);
};

inline cl_uint fp32_bits(int number) { return std::bit_cast<cl_uint>(static_cast<float>(number)); }

inline cl_uint fp16_bits(int number) {
  constexpr cl_uint between_biases = (127 - 15) << 10;
  return number == 0 ? 0 : (number < 0 ? 0x8000 : 0) | ((fp32_bits(std::abs(number)) >> 13) - between_biases);
}

inline constexpr std::array tensor_formats = {
    TensorFormat{0, "fp16", "FLOP", 16, fp16_bits},
    TensorFormat{1, "bf16", "FLOP", 16, [](int number) { return fp32_bits(number) >> 16; }},
    TensorFormat{2, "tf32", "FLOP", 32, fp32_bits},
    TensorFormat{3, "int8", "op", 8, [](int number) { return static_cast<cl_uint>(number) & 0xFF; }}};

constexpr unsigned hopper = 90;

inline Variant& over_tensor_sizes(Variant& variant, const DeviceInfo& device) {
  return variant.on_device_clock()
      .over("warps", ptx_capability(device) == hopper ? Values{1, 4} : Values{1}, {4})
      .over("n", {std::uint64_t{1} << 39});
}

class TensorProblem : public Workload {
 public:
  explicit TensorProblem(const TensorFormat& format) : format_(format) {}

 protected:
  static constexpr unsigned group = 128, rows = 64, columns = 128, words_per_line = 8, steps_per_round = 8;

  void prepare() override {
    require_ptx(info(), warps() == 1 ? "mma.sync.m16n8" : "wgmma", warps() == 1 ? 80 : hopper);
    if (warps() != 1 && ptx_capability(info()) != hopper)
      throw Unsupported("only compute capability 9.0 has wgmma");

    // So few that every sum stays exact in single precision.
    constexpr std::uint64_t max_rounds = 128;
    const std::uint64_t products_per_round = std::uint64_t{rows} * columns * depth() * steps_per_round;
    rounds_ = static_cast<cl_uint>(std::clamp<std::uint64_t>(n() / products_per_round, 1, max_rounds));
    const std::uint64_t wanted = divide_up(n(), products_per_round * rounds_), units = info().compute_units;
    groups_ = portion(wanted < units ? wanted : wanted / units * units, units);
    declare({.items = 2 * products_per_round * rounds_ * groups_, .item_unit = format_.unit});
    for (unsigned item = 0; item < group; ++item) digests_.at(item) = digest_of(item);
  }

  [[nodiscard]] unsigned warps() const { return static_cast<unsigned>(axis("warps")); }

  // A's rows and then B's columns make up one list of lines.
  [[nodiscard]] auto words_from_line(unsigned first_line) const {
    return [=, this](std::uint64_t index) {
      const unsigned per_word = 32 / format_.bits;
      cl_uint word = 0;
      for (unsigned k = 0; k < per_word; ++k)
        word |= format_.encode(number_at(first_line * depth() + index * per_word + k)) << k * format_.bits;
      return word;
    };
  }

  [[nodiscard]] auto digest_at() const {
    return [this](std::uint64_t item) { return digests_[item % group]; };
  }

  TensorFormat format_;
  cl_uint rounds_ = 0;
  std::uint64_t groups_ = 0;

 private:
  static int number_at(std::uint64_t index) { return static_cast<int>(random_below(15, index)) - 7; }

  [[nodiscard]] unsigned depth() const { return words_per_line * 32 / format_.bits; }

  // In each block of 8 columns, a work-item has two neighbouring sums of one row, and of the row 8 below.
  [[nodiscard]] cl_uint digest_of(unsigned item) const {
    cl_uint digest = 0;
    for (unsigned k = 0; k < rows * columns / group; ++k) {
      const unsigned row = 16 * (item / 32) + 8 * (k / 2 % 2) + item % 32 / 4;
      const unsigned column = 8 * (k / 4) + 2 * (item % 4) + k % 2;
      int product = 0;
      for (unsigned i = 0; i < depth(); ++i)
        product += number_at(row * depth() + i) * number_at((rows + column) * depth() + i);
      digest = 31 * digest + static_cast<cl_uint>(product) * rounds_ * steps_per_round;
    }
    return digest;
  }

  std::array<cl_uint, group> digests_{};
};

}  // namespace clgauge::compute
