#include "families/builtin/function.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "families/builtin/inputs.hpp"

namespace clgauge::builtin {
namespace {

bool has_variable(const std::string& call, char name) {
  const std::string text = " " + call + " ";
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    if (!is_in_word(text[at - 1]) && (text[at + 1] == '.' || !is_in_word(text[at + 1]))) return true;
  }
  return false;
}

}  // namespace

Operand between(const Type& type, Real low, Real high) {
  return {type, [=](std::uint64_t index) {
            const Real share = static_cast<Real>(random_pattern(index)) * 0x1p-64L;
            if (type.is_floating()) return type.rounded(low + share * (high - low));
            return std::min(std::floor(low + share * (high - low + 1)), high);
          }};
}

Operand any_of(const Type& type) {
  if (type.is_floating()) return between(type, -10, 10);
  return {type, [=](std::uint64_t index) {
            const std::uint64_t choice = random_pattern(~index);
            const int shortening = choice % 2 == 0 ? 0 : static_cast<int>(choice / 2 % type.bits);
            return std::floor(std::ldexp(type.decode(random_pattern(index)), -shortening));
          }};
}

bool Function::is_among(const std::vector<std::string_view>& beginnings) const {
  return std::ranges::any_of(beginnings, [&](std::string_view each) { return call.starts_with(each); });
}

bool Function::takes_scalar(std::size_t operand) const {
  return call.contains(operand_names[operand] + std::string(".s0"));
}

bool Function::has_width(unsigned width) const {
  if (width == 1 && call.contains(".s0")) return false;
  return std::ranges::contains(widths, width);
}

std::string Function::call_at(unsigned width) const {
  std::string text = call;
  for (std::size_t at = text.find('$'); at != std::string::npos; at = text.find('$')) {
    text.replace(at, 1, vector_name("", width));
  }
  return text;
}

std::vector<Operand> operands_in(const std::string& call, const Operand& x, const Operand& y,
                                 const Operand& z) {
  if (has_variable(call, 'z')) return {x, y, z};
  if (has_variable(call, 'y')) return {x, y};
  return {x};
}

std::vector<Operand> operands_in(const std::string& call, const Operand& each) {
  return operands_in(call, each, each, each);
}

std::string vector_name(const char* scalar, unsigned width) {
  return width == 1 ? scalar : scalar + std::to_string(width);
}

}  // namespace clgauge::builtin
