// The chains of multiply-adds in compute.cl, as the host works them out. The peers share them.
#pragma once

#include <array>

#include "measure/workload.hpp"

namespace clgauge::compute {

// Work-items share this many sets of seeds.
constexpr unsigned starts = 4;

// Odd, so that no product of them dies away.
inline cl_int seed_at(std::uint64_t index) { return -1 - 2 * static_cast<cl_int>(random_below(16, index)); }

inline cl_uint counting(cl_uint value, cl_uint /*other*/) { return value + 1; }

template <typename T>
T squaring(T value, T other) {
  return static_cast<T>(cl_uint{other} * other + value);
}

inline cl_uint squaring_dot(cl_uint value, cl_uint other) {
  for (; other != 0; other >>= 8) value += (other & 0xFF) * (other & 0xFF);
  return value;
}

inline cl_ulong multiplying(cl_ulong value, cl_ulong other) { return value * other + 2; }

// What two chains that feed each other add to their work-item's sum.
template <auto step>
cl_uint end_of_pair(cl_int a_seed, cl_int b_seed, std::uint64_t steps) {
  using T = decltype(step(0, 0));
  auto a = static_cast<T>(a_seed), b = static_cast<T>(b_seed);
  for (std::uint64_t done = 0; done < steps; ++done) {
    a = step(a, b);
    b = step(b, a);
  }
  const auto folded = [](cl_ulong value) { return static_cast<cl_uint>(value ^ value >> 32); };
  return folded(a) + folded(b);
}

using EndOfPair = cl_uint (*)(cl_int a_seed, cl_int b_seed, std::uint64_t steps);
using ChainSums = std::array<cl_uint, starts>;

// By set of seeds.
inline ChainSums chain_sums(EndOfPair end_of, unsigned pairs, std::uint64_t steps) {
  ChainSums sums{};
  for (unsigned pair = 0; pair < starts * pairs; ++pair)
    sums.at(pair / pairs) += end_of(seed_at(pair), seed_at(starts * pairs + pair), steps);
  return sums;
}

}  // namespace clgauge::compute
