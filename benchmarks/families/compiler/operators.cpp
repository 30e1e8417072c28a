#include "families/compiler/operators.hpp"

#include <algorithm>
#include <array>

namespace clgauge::compiler {
namespace {

std::int64_t as_signed(Bits value) { return static_cast<std::int64_t>(value); }

bool is_less(Bits a, Bits b, Type type) { return type.is_signed ? as_signed(a) < as_signed(b) : a < b; }

Bits shifted_right(Bits a, Bits count, Type type) {
  return type.is_signed ? static_cast<Bits>(as_signed(a) >> count) : a >> count;
}

// These three allow less than the language does, but all that the generator needs.

// Signed operands of half the width can be added, subtracted and multiplied without overflow.
Bits small(Bits operand, Type type) {
  if (type.is_signed && Type{type.bits / 2, true}.wrap(operand) != operand)
    throw Undefined("signed arithmetic may overflow");
  return operand;
}

Bits divisor(Bits b, Type type) {
  if (!is_less(0, b, type)) throw Undefined("a divisor is not positive");
  return b;
}

Bits shift_count(Bits b, Type type) {
  if (b >= type.bits) throw Undefined("a shift is too far");
  return b;
}

Bits quotient(Bits a, Bits b, Type type) {
  return type.is_signed ? static_cast<Bits>(as_signed(a) / as_signed(divisor(b, type)))
                        : a / divisor(b, type);
}

Bits rotated(Bits a, Bits b, Type type) {
  const Bits bits = type.with_sign(false).wrap(a), count = b % type.bits;
  return count == 0 ? bits : bits << count | bits >> (type.bits - count);
}

Bits half_sum(Bits a, Bits b, Type type) { return (a & b) + shifted_right(a ^ b, 1, type); }

using enum Operator::Form;

constexpr auto all_operators = std::to_array<Operator>({
    {"+", infix, [](Bits a, Bits b, Type type) { return small(a, type) + small(b, type); }},
    {"-", infix, [](Bits a, Bits b, Type type) { return small(a, type) - small(b, type); }},
    {"*", infix, [](Bits a, Bits b, Type type) { return small(a, type) * small(b, type); }},
    {"/", infix, quotient},
    {"%", infix, [](Bits a, Bits b, Type type) { return a - quotient(a, b, type) * b; }},
    {"&", infix, [](Bits a, Bits b, Type) { return a & b; }},
    {"|", infix, [](Bits a, Bits b, Type) { return a | b; }},
    {"^", infix, [](Bits a, Bits b, Type) { return a ^ b; }},
    {"<<", infix, [](Bits a, Bits b, Type type) { return a << shift_count(b, type); }},
    {">>", infix, [](Bits a, Bits b, Type type) { return shifted_right(a, shift_count(b, type), type); }},
    {"min", call, [](Bits a, Bits b, Type type) { return is_less(a, b, type) ? a : b; }},
    {"max", call, [](Bits a, Bits b, Type type) { return is_less(a, b, type) ? b : a; }},
    {"rotate", call, rotated},
    {"hadd", call, half_sum},
    {"<", test, [](Bits a, Bits b, Type type) -> Bits { return is_less(a, b, type); }},
    {">=", test, [](Bits a, Bits b, Type type) -> Bits { return !is_less(a, b, type); }},
    {"==", test, [](Bits a, Bits b, Type) -> Bits { return a == b; }},
    {"!=", test, [](Bits a, Bits b, Type) -> Bits { return a != b; }},
    {"&&", test, [](Bits a, Bits b, Type) -> Bits { return a != 0 && b != 0; }},
    {"||", test, [](Bits a, Bits b, Type) -> Bits { return a != 0 || b != 0; }},
});

}  // namespace

const Operator& operator_named(std::string_view name) {
  const auto found = std::ranges::find(all_operators, name, &Operator::name);
  return all_operators.at(static_cast<std::size_t>(found - all_operators.begin()));
}

}  // namespace clgauge::compiler
