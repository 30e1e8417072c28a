// The problem of the vector_add family, which its peers share: c = a + b over ints.
#pragma once

#include "measure/workload.hpp"

namespace clgauge::vector_add {

// Small enough that no sum overflows or looks poisoned.
inline constexpr auto a_at = [](std::uint64_t index) { return static_cast<int>(random_word(index) >> 2); };
inline constexpr auto b_at = [](std::uint64_t index) {
  return static_cast<int>(random_word(index) & 0xFFFFF);
};
inline constexpr auto c_at = [](std::uint64_t index) { return a_at(index) + b_at(index); };

inline Work work_of(std::uint64_t n) {
  return {.bytes = 3 * n * sizeof(int), .working_set = 3 * n * sizeof(int)};
}

}  // namespace clgauge::vector_add
