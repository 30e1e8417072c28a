#include "support/units.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <initializer_list>
#include <map>

#include "support/errors.hpp"

namespace clgauge {
namespace {

// To three significant digits, in the first of `units` that keeps the number under 1000.
std::string scaled(double value, double step, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  return fmt::format("{:.{}f} {}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, *unit);
}

}  // namespace

std::string format_bytes(std::uint64_t bytes) {
  return scaled(static_cast<double>(bytes), 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string format_time(double nanoseconds) { return scaled(nanoseconds, 1000, {"ns", "us", "ms", "s"}); }

std::string format_rate(double per_second, std::string_view unit) {
  return fmt::format("{}{}/s", scaled(per_second, 1000, {"", "k", "M", "G", "T", "P"}), unit);
}

std::uint64_t parse_size(std::string_view text) {
  static const std::map<std::string_view, double> factors = {{"", 1},        {"k", 1e3},    {"K", 1e3},
                                                             {"M", 1e6},     {"G", 1e9},    {"Ki", 0x1p10},
                                                             {"Mi", 0x1p20}, {"Gi", 0x1p30}};
  const bool is_power = text.starts_with("2^");
  const char* const end = text.data() + text.size();
  double number = 0;
  const auto [suffix, error] = std::from_chars(text.data() + (is_power ? 2 : 0), end, number);
  const auto factor = factors.find(std::string_view(suffix, static_cast<std::size_t>(end - suffix)));
  if (error == std::errc() && factor != factors.end()) {
    const double size = (is_power ? std::exp2(number) : number) * factor->second;
    // 1.001k is 1001, though not in binary.
    const bool is_whole = std::abs(size - std::round(size)) <= size * 1e-15;
    if (is_whole && size >= 1 && size <= max_size) return static_cast<std::uint64_t>(std::round(size));
  }
  throw UsageError("'{}' is no size: give a whole number from 1 to 2^40, such as 1000, 64Ki or 1e6", text);
}

}  // namespace clgauge
