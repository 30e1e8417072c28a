// The problem of the vector_add family, which its peers share: c = a + b over ints.
#pragma once

#include "measure/workload.hpp"

namespace clgauge::vector_add {

// As many random bits as let no sum overflow or look poisoned, since a device may compress small numbers.
inline constexpr auto a_at = [](std::uint64_t index) { return static_cast<int>(random_word(index) >> 2); };
inline constexpr auto b_at = [](std::uint64_t index) {
  return static_cast<int>(random_word(index) * 0x9E3779B9 >> 2);
};
inline constexpr auto c_at = [](std::uint64_t index) { return a_at(index) + b_at(index); };

inline Work work_of(std::uint64_t n) {
  return {.bytes = 3 * n * sizeof(int), .working_set = 3 * n * sizeof(int)};
}

}  // namespace clgauge::vector_add
