// Inputs and expected values as functions of the index, so that checking needs no second copy of the data.
// For large arrays pass a lambda: a plain function is called through a pointer, once for each element.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "support/chunks.hpp"
#include "support/errors.hpp"

namespace clgauge {

// Seeded random bits, the same on every machine.
constexpr std::uint32_t random_word(std::uint64_t index, std::uint64_t seed = 0) {
  std::uint64_t bits = (index + 1 + (seed << 41)) * 0x9E3779B97F4A7C15U;
  bits ^= bits >> 32;
  return static_cast<std::uint32_t>(bits * 0xD6E8FEB86659FD93U >> 32);
}

constexpr std::uint32_t random_below(std::uint32_t bound, std::uint64_t index, std::uint64_t seed = 0) {
  return static_cast<std::uint32_t>(std::uint64_t{random_word(index, seed)} * bound >> 32);
}

// All bits set: NaN as a float, and -1 as an integer. No workload's answer looks like it.
constexpr unsigned char poison_byte = 0xFF;

template <typename T>
void poison_values(std::span<T> values) {
  std::memset(values.data(), poison_byte, values.size_bytes());
}

// Sets `values`, which are the elements from `first` on, to value_at(index).
template <typename T, typename Function>
void generate_range(std::span<T> values, std::uint64_t first, const Function& value_at) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(value_at(first + i));
}

// Throws Failure at the first element that is off by more than `tolerance`, relative to the expected value.
template <typename T, typename Function>
void expect_range(std::span<const T> values, std::uint64_t first, const Function& expected_at,
                  double tolerance = 0) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto expected = static_cast<T>(expected_at(first + i));
    if (values[i] == expected) continue;
    const double error = std::abs(static_cast<double>(values[i]) - static_cast<double>(expected));
    if (tolerance > 0 && error <= tolerance * std::abs(static_cast<double>(expected))) continue;
    throw Failure("wrong answer: element {} is {}, expected {}", first + i, values[i], expected);
  }
}

template <typename T, typename Function>
void generate(std::span<T> values, const Function& value_at) {
  for_each_chunk(values.size(), chunk_bytes / sizeof(T), [&](const Chunk& chunk) {
    generate_range(values.subspan(chunk.begin, chunk.size), chunk.begin, value_at);
  });
}

template <typename T, typename Function>
std::vector<T> generated(std::uint64_t size, const Function& value_at) {
  std::vector<T> values(size);
  generate(std::span(values), value_at);
  return values;
}

template <typename T, typename Function>
void expect(std::span<T> values, const Function& expected_at, double tolerance = 0) {
  for_each_chunk(values.size(), chunk_bytes / sizeof(T), [&](const Chunk& chunk) {
    expect_range<std::remove_const_t<T>>(values.subspan(chunk.begin, chunk.size), chunk.begin, expected_at,
                                         tolerance);
  });
}

}  // namespace clgauge
