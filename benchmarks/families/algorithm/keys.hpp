// The problems of algorithm/scan and algorithm/sort, which their peers share. Each starts from its answer.
#pragma once

#include <bit>

#include "families/algorithm/data.hpp"
#include "measure/workload.hpp"

namespace clgauge::algorithm {

// An exclusive prefix sum, which wraps around.
class ScanProblem {
 public:
  explicit ScanProblem(std::uint64_t n = 1) : n_(n) {}

  [[nodiscard]] Work work() const {
    return {.bytes = 2 * n_ * sizeof(cl_uint),
            .working_set = 2 * n_ * sizeof(cl_uint),
            .items = n_,
            .item_unit = "key"};
  }
  [[nodiscard]] static auto input() {
    return [](std::uint64_t i) { return random_word(i + 1) - random_word(i); };
  }
  [[nodiscard]] static auto answer() {
    return [](std::uint64_t i) { return random_word(i) - random_word(0); };
  }

 private:
  std::uint64_t n_;
};

// One random key from each of n equal ranges, shuffled.
class SortProblem {
 public:
  explicit SortProblem(std::uint64_t n = 1)
      : n_(n), range_(static_cast<cl_uint>(CL_UINT_MAX / n)), bits_(std::bit_width(n - 1)) {}

  [[nodiscard]] Work work() const {
    return {.working_set = 3 * n_ * sizeof(cl_uint), .items = n_, .item_unit = "key", .is_slow = true};
  }
  [[nodiscard]] auto input() const {
    return [this](std::uint64_t i) { return key_of(shuffled(i)); };
  }
  [[nodiscard]] auto answer() const {
    return [this](std::uint64_t i) { return key_of(i); };
  }

 private:
  [[nodiscard]] std::uint64_t key_of(std::uint64_t rank) const {
    return rank * range_ + random_below(range_, rank);
  }

  // Each step can be undone, so this permutes the numbers of `bits_` bits. Going on past those that are too
  // large leaves a permutation of the rest.
  [[nodiscard]] std::uint64_t shuffled(std::uint64_t index) const {
    do {
      for (int round = 0; round < 3; ++round) {
        index = (index * 0x9E3779B1 + 0x7F4A7C15) & ((std::uint64_t{1} << bits_) - 1);
        index ^= index >> (bits_ / 2 + 1);
      }
    } while (index >= n_);
    return index;
  }

  std::uint64_t n_;
  cl_uint range_;
  std::uint64_t bits_;
};

}  // namespace clgauge::algorithm
