// OpenCL's scalar types, chosen at run time. A value travels as its bits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clgauge::replay {

using Bits = std::uint64_t;

struct NumberType {
  enum class Kind { signed_integer, unsigned_integer, floating };

  static std::optional<NumberType> named(std::string_view name);

  [[nodiscard]] bool is_floating() const { return kind == Kind::floating; }

  // Integers are sign-extended, so that arithmetic on their bits wraps as it should.
  [[nodiscard]] Bits load(const void* bytes) const;
  void store(Bits bits, void* bytes) const;

  // Throws UsageError unless the text is a number that this type holds.
  [[nodiscard]] Bits parse(std::string_view text) const;
  [[nodiscard]] std::string format(Bits bits) const;

  [[nodiscard]] Bits from_double(double value) const;  // for floating types
  [[nodiscard]] double to_double(Bits bits) const;

  std::string_view name;
  std::size_t size = 0;
  Kind kind = Kind::floating;
};

constexpr NumberType long_type = {"long", 8, NumberType::Kind::signed_integer};
constexpr NumberType byte_type = {"uchar", 1, NumberType::Kind::unsigned_integer};
constexpr NumberType float_type = {"float", 4, NumberType::Kind::floating};
constexpr NumberType double_type = {"double", 8, NumberType::Kind::floating};

double parse_double(std::string_view text);

// "float4" gives "float" and "4".
std::pair<std::string_view, std::string_view> split_type(std::string_view type);

}  // namespace clgauge::replay
