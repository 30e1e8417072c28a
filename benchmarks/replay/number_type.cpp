#include "replay/number_type.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace {

static_assert(std::endian::native == std::endian::little, "a value is the first bytes of its Bits");

using enum NumberType::Kind;

constexpr std::array<NumberType, 11> types = {{{"char", 1, signed_integer},
                                               byte_type,
                                               {"short", 2, signed_integer},
                                               {"ushort", 2, unsigned_integer},
                                               {"int", 4, signed_integer},
                                               {"uint", 4, unsigned_integer},
                                               long_type,
                                               {"ulong", 8, unsigned_integer},
                                               {"half", 2, floating},
                                               float_type,
                                               double_type}};

template <typename T, typename... Base>
std::optional<T> whole_text_as(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<Bits> parse_magnitude(std::string_view text) {
  if (text.starts_with("0x")) return whole_text_as<Bits>(text.substr(2), 16);
  if (const auto plain = whole_text_as<Bits>(text)) return plain;
  try {
    return parse_size(text);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<NumberType> NumberType::named(std::string_view name) {
  const auto* found = std::ranges::find_if(types, [&](const auto& type) { return type.name == name; });
  return found == types.end() ? std::nullopt : std::optional(*found);
}

Bits NumberType::load(const void* bytes) const {
  Bits bits = 0;
  std::memcpy(&bits, bytes, size);
  const Bits sign = kind == signed_integer ? Bits{1} << (8 * size - 1) : 0;
  return (bits ^ sign) - sign;
}

void NumberType::store(Bits bits, void* bytes) const { std::memcpy(bytes, &bits, size); }

Bits NumberType::parse(std::string_view text) const {
  if (is_floating()) {
    const double value = parse_double(text);
    if (std::isinf(to_double(from_double(value))) == std::isinf(value)) return from_double(value);
  } else {
    const bool is_negative = text.starts_with('-');
    const auto magnitude = parse_magnitude(text.substr(is_negative || text.starts_with('+') ? 1 : 0));
    const Bits bits = is_negative ? -magnitude.value_or(0) : magnitude.value_or(0);
    if (magnitude && load(&bits) == bits && (bits == 0 || is_negative == (to_double(bits) < 0))) return bits;
  }
  throw UsageError("'{:.40}' is no value of type {}", text, name);
}

std::string NumberType::format(Bits bits) const {
  if (kind == signed_integer) return fmt::to_string(static_cast<std::int64_t>(bits));
  if (kind == unsigned_integer) return fmt::to_string(bits);
  return size == sizeof(double) ? fmt::to_string(to_double(bits))
                                : fmt::to_string(static_cast<float>(to_double(bits)));
}

Bits NumberType::from_double(double value) const {
  if (size == sizeof(double)) return std::bit_cast<Bits>(value);
  return size == sizeof(float) ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                               : cl_half_from_double(value, CL_HALF_RTE);
}

double NumberType::to_double(Bits bits) const {
  if (kind == signed_integer) return static_cast<double>(static_cast<std::int64_t>(bits));
  if (kind == unsigned_integer) return static_cast<double>(bits);
  if (size == sizeof(double)) return std::bit_cast<double>(bits);
  return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                               : cl_half_to_float(static_cast<cl_half>(bits));
}

std::pair<std::string_view, std::string_view> split_type(std::string_view type) {
  const std::size_t digits = type.find_last_not_of("0123456789") + 1;
  return {type.substr(0, digits), type.substr(digits)};
}

double parse_double(std::string_view text) {
  std::string_view number = text.substr(text.starts_with('+') ? 1 : 0);
  if (number.ends_with('f') && !number.ends_with("inf")) number.remove_suffix(1);  // as in OpenCL C
  if (const auto value = whole_text_as<double>(number)) return *value;
  throw UsageError("'{:.40}' is no number", text);
}

}  // namespace clgauge::replay
