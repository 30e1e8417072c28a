#include "replay/difference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "support/errors.hpp"

namespace clgauge::replay {
namespace {

constexpr std::pair<std::string_view, bool Leeway::*> allowances[] = {{"rounding", &Leeway::rounding},
                                                                      {"relaxed_math", &Leeway::relaxed_math},
                                                                      {"any_order", &Leeway::any_order}};

// The share of a value by which a kernel's roundings may add up. OpenCL allows a function 16 units in the
// last place, and a relaxed one 8,192; these are 1,024 and 8,192 for a float.
double rounding_share(const NumberType& type, const Leeway& leeway) {
  if (type.size == 2) return 0x1p-7;
  if (leeway.relaxed_math) return type.size == 4 ? 0x1p-10 : 0x1p-20;
  return type.size == 4 ? 0x1p-13 : 0x1p-36;
}

// Calls `use(offset, value)` for a sample of the elements that the kernel should change. The rest of a
// buffer may be anything, but stands in if there are none.
template <typename Function>
void sample_written(const Output& output, const NumberType& type, const Function& use) {
  constexpr std::size_t enough = 1 << 20;
  const bool takes_all = output.before.empty() || std::ranges::equal(output.before, output.expected);
  for (std::size_t at = 0, taken = 0; at + type.size <= output.expected.size(); at += type.size) {
    if (!takes_all && std::memcmp(&output.before[at], &output.expected[at], type.size) == 0) continue;
    use(at, type.to_double(type.load(&output.expected[at])));
    if (++taken > enough) at += 60 * type.size;
  }
}

// Programs leave such a number for "none" or "far away": a type's largest, or a large power of ten.
bool is_mark(double size) {
  if (size < 1e9) return false;
  const auto is_near = [&](double mark) { return std::abs(size / mark - 1) < 0x1p-23; };
  return is_near(std::numeric_limits<float>::max()) || is_near(std::numeric_limits<double>::max()) ||
         is_near(std::pow(10.0, std::round(std::log10(size))));
}

// Zeros and marks say nothing of a buffer's scale or type. One mark in its scale would let any error pass.
bool is_ordinary(double value) { return std::isfinite(value) && value != 0 && !is_mark(std::abs(value)); }

double typical_size(const Output& output, const NumberType& type) {
  long double squares = 0, count = 0;
  sample_written(output, type, [&](std::size_t /*offset*/, double value) {
    if (!is_ordinary(value)) return;
    squares += static_cast<long double>(value) * value;
    ++count;
  });
  return count == 0 ? 0 : static_cast<double>(std::sqrt(squares / count));
}

enum class Likeness { no_values, alike, unlike };

// Whether most values at multiples of `stride` have a size that programs compute with. Other data has such an
// exponent two times in five.
Likeness likeness(const Output& output, const NumberType& type, std::size_t stride) {
  const double limit = type.size == 4 ? 1e15 : 1e60;
  std::size_t count = 0, likely = 0;
  sample_written(output, type, [&](std::size_t offset, double value) {
    if (offset % stride != 0 || !is_ordinary(value)) return;
    ++count;
    likely += std::abs(value) < limit && std::abs(value) > 1 / limit ? 1 : 0;
  });
  return count == 0 ? Likeness::no_values : 5 * likely >= 4 * count ? Likeness::alike : Likeness::unlike;
}

bool differs_only_in_exponents(const Output& output) {
  for (std::size_t at = 0; at < output.found.size(); ++at) {
    if (at % 4 != 3 && output.found[at] != output.expected[at]) return false;
  }
  return true;
}

// The types that the bytes may really be of, the likeliest first.
std::vector<NumberType> readings(const Output& output, const Leeway& leeway) {
  if (output.is_type_certain || output.type.is_floating() || !leeway.rounding) return {output.type};
  std::vector<NumberType> types;
  // A pair of floats passes for a double, but a double's lower half seldom passes for a float.
  const Likeness lower_halves = likeness(output, float_type, 8);
  const bool may_be_floats = likeness(output, float_type, 4) == Likeness::alike;
  const bool may_be_doubles = likeness(output, double_type, 8) == Likeness::alike;
  if (may_be_floats && (!may_be_doubles || lower_halves != Likeness::unlike)) types.push_back(float_type);
  if (may_be_doubles && (!may_be_floats || lower_halves != Likeness::alike)) types.push_back(double_type);
  if (!types.empty() && differs_only_in_exponents(output)) return types;  // one more there is no rounding
  types.push_back(output.type);
  if (output.type.size > 1) return types;
  for (const char* name : {"char", "ushort", "short", "int"}) {
    types.push_back(NumberType::named(name).value_or(byte_type));
  }
  return types;
}

double distance(const NumberType& type, Bits found, Bits expected) {
  if (type.is_floating()) {
    const double value = type.to_double(found), wanted = type.to_double(expected);
    if (std::isnan(value) && std::isnan(wanted)) return 0;
    return std::isfinite(value - wanted) ? std::abs(value - wanted) : std::numeric_limits<double>::infinity();
  }
  // Doubles cannot tell large integers apart.
  const bool is_below = type.kind == NumberType::Kind::signed_integer
                            ? static_cast<std::int64_t>(found) < static_cast<std::int64_t>(expected)
                            : found < expected;
  return static_cast<double>(is_below ? expected - found : found - expected);
}

Difference read_as(const NumberType& type, const Output& output, const Leeway& leeway) {
  Difference result = {.type = type, .total = output.found.size() / type.size};
  result.typical = typical_size(output, type);
  // An update in place may be smaller than rounding, but to leave it out is wrong.
  const bool may_round = leeway.rounding && !std::ranges::equal(output.found, output.before);
  const double least_normal = type.size == 8 ? std::numeric_limits<double>::min() : 0x1p-126;
  for (std::uint64_t index = 0; index < result.total; ++index) {
    const Bits found = type.load(&output.found[index * type.size]);
    const Bits expected = type.load(&output.expected[index * type.size]);
    if (found == expected) continue;
    const double error = distance(type, found, expected), size = std::abs(type.to_double(expected));
    result.largest = std::max(result.largest, error);
    // A small value may be what large ones left over, and bear their rounding. An integer may be a float's.
    const double rounding =
        type.is_floating() ? rounding_share(type, leeway) * (size + result.typical) + least_normal : 1;
    const bool is_close =
        error <= leeway.absolute + leeway.relative * size || (may_round && error <= rounding);
    if (error == 0 || (std::isfinite(error) && is_close) || result.wrong++ > 0) continue;
    result.first_wrong = index;
    result.found = found;
    result.expected = expected;
  }
  return result;
}

bool is_reordered(const Output& output) {
  const auto sorted_words = [](Bytes bytes) {
    std::vector<std::uint32_t> words((bytes.size() + 3) / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    std::ranges::sort(words);
    return words;
  };
  return !std::ranges::equal(output.found, output.before) &&
         sorted_words(output.found) == sorted_words(output.expected);
}

}  // namespace

void Leeway::allow(std::string_view word) {
  const auto* found =
      std::ranges::find(allowances, word, &std::pair<std::string_view, bool Leeway::*>::first);
  if (found == std::end(allowances)) {
    throw UsageError("--allow takes rounding, relaxed_math or any_order, not '{:.40}'", word);
  }
  this->*found->second = true;
  rounding = rounding || relaxed_math;
}

std::vector<std::string> Leeway::allowed() const {
  std::vector<std::string> words;
  for (const auto& [word, member] : allowances) {
    if (this->*member) words.emplace_back(word);
  }
  return words;
}

std::string Difference::describe(const std::string& argument) const {
  return fmt::format(
      "element {} of argument {} is {}, expected {}; {} of {} {} values are wrong, by up to {:.3g} where "
      "{:.3g} "
      "is typical",
      first_wrong, argument, type.format(found), type.format(expected), wrong, total, type.name, largest,
      typical);
}

Difference difference_of(const Output& output, const Leeway& leeway) {
  std::vector<Difference> tried;
  for (const NumberType& type : readings(output, leeway)) {
    // No byte may go unread.
    const std::size_t rest = output.found.size() % type.size;
    if (!std::ranges::equal(output.found.last(rest), output.expected.last(rest))) continue;
    if (tried.emplace_back(read_as(type, output, leeway)).wrong == 0) return tried.back();
  }
  if (tried.empty()) return read_as(output.type, output, {});
  return leeway.any_order && is_reordered(output) ? Difference{.type = output.type} : tried.front();
}

}  // namespace clgauge::replay
