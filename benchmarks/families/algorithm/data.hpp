// Inputs whose answers are cheap to know, and the check of an answer that is rounded.
#pragma once

#include <cmath>

#include "opencl/array.hpp"

namespace clgauge::algorithm {

inline void require_indexable(std::uint64_t n) {
  constexpr std::uint64_t largest = 1 << 30;
  if (n > largest) throw Unsupported("n is past {}, the most that 32-bit indices allow", largest);
}

// The side of the largest square of at most so many elements.
inline cl_uint side_of(std::uint64_t elements) {
  return static_cast<cl_uint>(std::sqrt(static_cast<double>(elements)));
}

// Where the host would need long for every answer, the input's rows, signals or messages are drawn at random
// from a few kinds. The device cannot know that, and each element is still compared with its own answer.
constexpr cl_uint kind_of(std::uint64_t index, cl_uint kinds) { return random_below(kinds, index, 77); }

// Small whole numbers, whose sums and products a float holds exactly in any order.
constexpr int small_integer(int largest, std::uint64_t index, std::uint64_t seed = 0) {
  return static_cast<int>(random_below(2 * largest + 1, index, seed)) - largest;
}

// In [-1, 1), with all of a float's bits.
constexpr float random_fraction(std::uint64_t index, std::uint64_t seed = 0) {
  return static_cast<float>(random_word(index, seed) >> 8) * 0x1p-23F - 1;
}

// An answer that rounding may move by so much.
struct Near {
  double value = 0, error = 0;
};

template <typename T>
class ArrayOfNear : public Array<T> {
 public:
  explicit ArrayOfNear(const Array<T>& array) : Array<T>(array) {}

  template <typename Function>
  void expect(const Function& near_at) const {
    this->read_chunks([&](std::span<std::byte> chunk, std::uint64_t offset) {
      const auto* values = reinterpret_cast<const T*>(chunk.data());
      for (std::size_t i = 0; i < chunk.size() / sizeof(T); ++i) {
        const auto index = static_cast<cl_uint>(offset / sizeof(T) + i);
        const Near near = near_at(index);
        if (std::abs(values[i] - near.value) <= near.error) continue;
        throw Failure("wrong answer: element {} is {}, expected {:.9g} within {:.2g}", index, values[i],
                      near.value, near.error);
      }
    });
  }
};

}  // namespace clgauge::algorithm
