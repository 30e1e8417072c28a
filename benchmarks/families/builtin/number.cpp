#include "families/builtin/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace clgauge::builtin {
namespace {

static_assert(std::endian::native == std::endian::little, "store() and load() copy a pattern's low bytes");

// From its bits where a double holds it, since ldexp() would take much of a check's time.
Real two_to(int exponent) {
  if (std::abs(exponent) > 1022) return std::ldexp(1.0L, exponent);
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

// The exponents of a floating type's normal values.
int max_exponent(const Type& type) { return (1 << (type.bits - type.digits - 1)) - 1; }
int min_exponent(const Type& type) { return 1 - max_exponent(type); }

Real whole_number_near(Real value, Rounding rounding) {
  if (rounding == Rounding::nearest_even) return std::rint(value);
  if (rounding == Rounding::toward_zero) return std::trunc(value);
  return rounding == Rounding::up ? std::ceil(value) : std::floor(value);
}

constexpr unsigned half_sign = 0x8000, half_infinity = 0x7C00, half_nan = 0x7E00, half_unit = 0x400;

// The patterns of positive halves count up with their values, by `half_unit` for each exponent.
unsigned encode_half_magnitude(Real size) {
  if (!std::isfinite(size)) return std::isnan(size) ? half_nan : half_infinity;
  const int exponent = std::max(std::ilogb(size), -14);
  return (exponent + 14) * half_unit + static_cast<unsigned>(std::ldexp(size, 10 - exponent));
}

Real decode_half_magnitude(unsigned pattern) {
  if (pattern >= half_infinity) return pattern == half_infinity ? INFINITY : NAN;
  const unsigned doublings = std::max(pattern / half_unit, 1U) - 1;
  return (pattern - doublings * half_unit) * two_to(static_cast<int>(doublings) - 24);
}

}  // namespace

Type Type::integer(int bits, bool is_signed) {
  constexpr std::array unsigned_names = {"uchar", "ushort", "uint", "ulong"};
  const char* name = unsigned_names.at(std::countr_zero(static_cast<unsigned>(bits / 8)));
  return is_signed ? Type{name + 1, Kind::signed_integer, bits} : Type{name, Kind::unsigned_integer, bits};
}

Type Type::floating(int bits) {
  if (bits == 16) return {"half", Kind::floating, bits, 11};
  return bits == 32 ? Type{"float", Kind::floating, bits, 24} : Type{"double", Kind::floating, bits, 53};
}

Real Type::max() const {
  if (is_floating()) return (2 - two_to(1 - digits)) * two_to(max_exponent(*this));
  return static_cast<Real>(~std::uint64_t{0} >> (64 - bits + (is_signed() ? 1 : 0)));
}

Real Type::lowest() const {
  if (is_floating()) return -max();
  return is_signed() ? -max() - 1 : 0;
}

Real Type::min_normal() const { return two_to(min_exponent(*this)); }

Real Type::saturated(Real value) const { return std::clamp(value, lowest(), max()); }

Real Type::ulp(Real value) const {
  return is_floating() ? two_to(std::max(std::ilogb(value), min_exponent(*this)) + 1 - digits) : 1;
}

Real Type::rounded(Real value, Rounding rounding) const {
  if (!std::isfinite(value)) return value;
  const Real step = ulp(value);
  const Real result = whole_number_near(value / step, rounding) * step;
  if (!is_floating()) return result + 0;  // an integer has no -0
  if (std::abs(result) <= max()) return result;
  const bool overflows =
      rounding == Rounding::nearest_even || rounding == (value > 0 ? Rounding::up : Rounding::down);
  return std::copysign(overflows ? INFINITY : max(), value);
}

Real Type::next(Real value, Real goal) const {
  if (std::isunordered(value, goal)) return NAN;
  if (value == goal) return goal;
  return rounded(std::nextafter(value, goal), goal > value ? Rounding::up : Rounding::down);
}

std::uint64_t Type::encode(Real value) const {
  if (!is_floating()) return static_cast<std::uint64_t>(static_cast<Wide>(value));
  if (bits == 64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  if (bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return (std::signbit(value) ? half_sign : 0) | encode_half_magnitude(std::abs(value));
}

Real Type::decode(std::uint64_t pattern) const {
  const int surplus = 64 - bits;
  if (kind == Kind::unsigned_integer) return pattern << surplus >> surplus;
  if (kind == Kind::signed_integer) return static_cast<std::int64_t>(pattern << surplus) >> surplus;
  if (bits == 64) return std::bit_cast<double>(pattern);
  if (bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(pattern));
  return std::copysign(decode_half_magnitude(pattern % half_sign), (pattern & half_sign) != 0 ? -1 : 1);
}

void Type::store(std::span<std::byte> array, std::size_t index, Real value) const {
  const std::uint64_t pattern = encode(value);
  std::memcpy(&array[index * bytes()], &pattern, bytes());
}

Real Type::load(std::span<const std::byte> array, std::size_t index) const {
  std::uint64_t pattern = 0;
  std::memcpy(&pattern, &array[index * bytes()], bytes());
  return decode(pattern);
}

std::string Type::text(Real value) const {
  if (!is_floating()) return fmt::format("{}", static_cast<Wide>(value));
  return fmt::format("{:.{}g}", value, bits == 64 ? 17 : 9);
}

}  // namespace clgauge::builtin
