// The problem of the count family, which its peers share: how often 4 occurs among ints, one in 25 of which
// is 4.
#pragma once

#include <atomic>

#include "measure/workload.hpp"

namespace clgauge::count {

constexpr int wanted = 4;

// All the others are random bits, since a device may compress small numbers.
inline constexpr auto value_at = [](std::uint64_t index) {
  const auto other = static_cast<int>(random_word(index) * 25 | 1);
  return random_below(25, index) == wanted ? wanted : other;
};

class Problem : public Workload {
 protected:
  void prepare() override {
    allow_smaller_n();
    declare({.bytes = n() * sizeof(int), .working_set = n() * sizeof(int)});
  }

  void poison() override { answer_.reset(); }

  void check() override {
    if (answer_ != expected())
      throw Failure("wrong answer: counted {}, expected {}", answer_.value_or(0), expected());
    report("count", static_cast<double>(expected()));
  }

  std::uint64_t expected() {
    if (!expected_) {
      std::atomic<std::uint64_t> total = 0;
      for_each_chunk(n(), chunk_bytes / sizeof(int), [&](const Chunk& chunk) {
        std::uint64_t matches = 0;
        for (std::uint64_t i = chunk.begin; i < chunk.begin + chunk.size; ++i)
          matches += value_at(i) == wanted ? 1 : 0;
        total += matches;
      });
      expected_ = total.load();
    }
    return *expected_;
  }

  std::optional<std::uint64_t> answer_;

 private:
  std::optional<std::uint64_t> expected_;
};

}  // namespace clgauge::count
