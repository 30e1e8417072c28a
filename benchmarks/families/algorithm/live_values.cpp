#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

class LiveValues : public Algorithm {
 protected:
  [[nodiscard]] Code code() const override {
    return {.files = {"algorithm_live.cl"},
            .kernels = {"live_values"},
            .options = fmt::format("-DVALUES={}", values()),
            .width = width()};
  }

  void set_up() override {
    const std::uint64_t item_steps = values() * width() * rounds;
    items_ = part_of(divide_up(size(), item_steps), group().items());
    declare({.items = items_ * item_steps, .item_unit = "step"});
    seeds_ = input<cl_uint>(items_ * width(), [](cl_uint i) { return random_word(kind_of(i, kinds)); });
    digests_ = output<cl_uint>(items_ * width());
    expected_ = generated<cl_uint>(kinds, [&](std::uint64_t kind) { return digest_of(random_word(kind)); });
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {for_items(items_, "live_values", digests_, seeds_, items_, rounds)};
  }

  void verify() const override {
    digests_.expect([&](std::uint64_t i) { return expected_[kind_of(i, kinds)]; });
  }

 private:
  static constexpr cl_uint rounds = 64, kinds = 64;

  // More than the 128 registers to which GPU compilers like to keep, or most of a CPU's 16 vector registers.
  [[nodiscard]] unsigned values() const { return info().by_shape(144U, 12U); }
  [[nodiscard]] unsigned width() const { return info().by_shape(1U, 8U); }

  [[nodiscard]] cl_uint digest_of(cl_uint seed) const {
    std::vector<cl_uint> live = {seed};
    while (live.size() < values()) live.push_back(live.back() * 1664525 + 1013904223);
    const cl_uint count = values();
    for (cl_uint round = 0; round < rounds; ++round) {
      for (cl_uint i = 0; i < count; ++i) live[i] = (live[i] ^ live[(i + 1) % count]) + live[(i + 3) % count];
    }
    cl_uint digest = 0;
    for (const cl_uint value : live) digest = digest * 31 + value;
    return digest;
  }

  cl_uint items_ = 0;
  Array<cl_uint> seeds_, digests_;
  std::vector<cl_uint> expected_;
};

}  // namespace

void add_live_values(Family& family) {
  add_algorithm<LiveValues>(
      family,
      {"live_values",
       "n cheap steps on enough live values to fill the registers: a compiler that spills them is slower.",
       1 << 30, 1 << 27});
}

}  // namespace clgauge::algorithm
