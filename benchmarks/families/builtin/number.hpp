// OpenCL C's scalar types, as the host models them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace clgauge::builtin {

// Holds every value of every type, and 11 bits more than a double. Target makes sure of that.
using Real = long double;

// Holds the sum of any two integers.
using Wide = __int128;

enum class Rounding { nearest_even, toward_zero, up, down };

struct Type {
  enum class Kind { signed_integer, unsigned_integer, floating };

  static Type integer(int bits, bool is_signed);
  static Type floating(int bits);

  const char* name;
  Kind kind;
  int bits;

  // Of a floating type. A device may do without the last three.
  int digits = 0;
  bool has_subnormals = true;
  bool has_infinity_and_nan = true;
  bool rounds_to_nearest = true;

  [[nodiscard]] bool is_floating() const { return kind == Kind::floating; }
  [[nodiscard]] bool is_signed() const { return kind != Kind::unsigned_integer; }
  [[nodiscard]] std::size_t bytes() const { return bits / 8; }

  [[nodiscard]] Real max() const;
  [[nodiscard]] Real lowest() const;
  [[nodiscard]] Real min_normal() const;
  [[nodiscard]] bool contains(Real value) const { return value >= lowest() && value <= max(); }
  [[nodiscard]] Real saturated(Real value) const;

  // The distance between this type's values around a finite `value`, as if they went on past max().
  [[nodiscard]] Real ulp(Real value) const;

  // The result can lie outside the range of an integer type.
  [[nodiscard]] Real rounded(Real value, Rounding rounding = Rounding::nearest_even) const;

  // The value of this type that follows `value` on the way to `goal`.
  [[nodiscard]] Real next(Real value, Real goal) const;

  // Between a value of this type and its bits. decode() ignores surplus bits, and so wraps an integer.
  [[nodiscard]] std::uint64_t encode(Real value) const;
  [[nodiscard]] Real decode(std::uint64_t pattern) const;

  // The same, at an element of an array.
  void store(std::span<std::byte> array, std::size_t index, Real value) const;
  [[nodiscard]] Real load(std::span<const std::byte> array, std::size_t index) const;

  // With enough digits to tell it from its neighbours.
  [[nodiscard]] std::string text(Real value) const;
};

}  // namespace clgauge::builtin
