#include "layer/capture/leeway.hpp"

#include <algorithm>
#include <cctype>

namespace clgauge::layer::capture {
namespace {

using Choices = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view word, Choices starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return word.starts_with(start); });
}

// The start alone counts too, since a macro may paste an ending to it.
bool is_joined(std::string_view word, std::string_view start, Choices endings) {
  return word.starts_with(start) &&
         (word == start || std::ranges::contains(endings, word.substr(start.size())));
}

// Pixels are often weighted by such numbers, in code that names no floating type.
bool is_floating_literal(std::string_view word) {
  if (std::isdigit(static_cast<unsigned char>(word.front())) == 0) return false;
  return word.find_first_of(starts_with_any(word, {"0x", "0X"}) ? ".pP" : ".eEfF") != std::string_view::npos;
}

bool tells_of_floating_point(std::string_view word) {
  const auto type = replay::NumberType::named(replay::split_type(word).first);
  return (type && type->is_floating()) || is_floating_literal(word) ||
         starts_with_any(word, {"convert_float", "convert_double", "convert_half", "as_float", "as_double",
                                "as_half", "read_imagef", "read_imageh", "write_imagef", "write_imageh",
                                "vload_half", "vloada_half", "vstore_half", "vstorea_half"});
}

// The precision of linear filtering is left to the driver, too.
bool tells_of_relaxed_math(std::string_view word) {
  const Choices quick_functions = {"cos",   "divide", "exp",   "exp2",  "exp10", "log",  "log2",
                                   "log10", "powr",   "recip", "rsqrt", "sin",   "sqrt", "tan"};
  return is_joined(word, "native_", quick_functions) || is_joined(word, "half_", quick_functions) ||
         is_joined(word, "fast_", {"distance", "length", "normalize"}) || word == "CLK_FILTER_LINEAR";
}

bool tells_of_atomics(std::string_view word) {
  return word.starts_with("atomic_") ||
         is_joined(word, "atom_",
                   {"add", "and", "cmpxchg", "dec", "inc", "max", "min", "or", "sub", "xchg", "xor"});
}

}  // namespace

void allow_for(const std::set<std::string_view>& words, replay::Leeway& leeway) {
  if (std::ranges::any_of(words, tells_of_floating_point)) leeway.allow("rounding");
  if (std::ranges::any_of(words, tells_of_relaxed_math)) leeway.allow("relaxed_math");
  if (std::ranges::any_of(words, tells_of_atomics)) leeway.allow("any_order");
}

}  // namespace clgauge::layer::capture
