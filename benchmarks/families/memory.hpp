// The data of the memory family. All of it is random, since a device may compress what is not.
#pragma once

#include <bit>

#include "measure/workload.hpp"

namespace clgauge::memory {

inline constexpr auto word_at = [](std::uint64_t index) { return random_word(index); };

// 31 random bits. Between 2^-63 and 2^65 in size, so far from overflow and from denormals.
inline constexpr auto float_at = [](std::uint64_t index) {
  return std::bit_cast<float>((random_word(index) & ~(1U << 30)) + (64U << 23));
};

}  // namespace clgauge::memory
