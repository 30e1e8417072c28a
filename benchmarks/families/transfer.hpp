// What the files of the transfer family share.
#pragma once

#include "measure/workload.hpp"

namespace clgauge::transfer {

// Random, since a device may compress, and never all ones, which is poison.
inline constexpr auto word_at = [](std::uint64_t index) { return random_word(index) >> 1; };

// 4 bytes, 1 MiB and 128 MiB; with --full, on to 1 GiB.
inline Variant& over_sizes(Variant& variant, Values defaults = {1, 1 << 18, 1 << 25}) {
  return variant.over("n", std::move(defaults), powers_of_two(0, 28, 2));
}

}  // namespace clgauge::transfer
