#include "families/compiler/expressions.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace clgauge::compiler {

Expression Expressions::value(Type type, unsigned depth) {
  if (type.is_struct) return assembled(type, depth);
  if (depth == 0) {
    if (dice_.percent(35)) return loaded(type);
    return reshaped(element(dice_.below(kernel_.variables.size()), 0), type);
  }
  --depth;
  switch (dice_.below(12)) {
    case 0:
      return division(type, depth);
    case 1:
      return shift(type, depth);
    case 2: {
      const Type compared = dice_.percent(50) ? type : other_type(1);
      return choice({comparison(compared, depth), value(type, depth), value(type, depth)});
    }
    case 3:
      return reshaped(value(other_type(type.lanes), depth), type);
    case 4:
      return type.lanes > 1 ? assembled(type, depth) : converted(comparison(type, depth), type);
    case 5:
    case 6:
    case 7: {
      const char* name = dice_.one_of({"^", "^", "^", "&", "|", "min", "max", "rotate", "hadd"});
      return operation(name, {value(type, depth), dice_.percent(25) ? number(type) : value(type, depth)});
    }
    default:
      return arithmetic(type, depth);
  }
}

// Signed arithmetic must not overflow, so it is either done on widened operands or without the sign.
Expression Expressions::arithmetic(Type type, unsigned depth) {
  const bool widens = type.is_signed && type.bits > 8 && dice_.percent(60);
  const Type from = widens ? Type{type.bits / 2, true, type.lanes} : type.with_sign(false);
  const Type in = widens ? type : from;
  const char* name = dice_.one_of({"+", "+", "-", "*"});
  return converted(operation(name, {converted(value(from, depth), in),
                                    converted(dice_.percent(25) ? number(from) : value(from, depth), in)}),
                   type);
}

Expression Expressions::division(Type type, unsigned depth) {
  Expression by = constant(dice_.from_to(2, 100), type);
  if (dice_.percent(50)) {
    const Expression without_sign = constant(~Bits{0} >> (65 - type.bits), type);
    by = operation("|", {operation("&", {value(type, depth), without_sign}), constant(1, type)});
  }
  const char* name = dice_.one_of({"/", "%"});
  return operation(name, {value(type, depth), by});
}

Expression Expressions::shift(Type type, unsigned depth) {
  const Expression count = dice_.percent(60)
                               ? constant(dice_.below(type.bits), type)
                               : operation("&", {value(type, depth), constant(type.bits - 1, type)});
  const char* name = type.is_signed ? ">>" : dice_.one_of({"<<", ">>"});
  return operation(name, {value(type, depth), count});
}

Expression Expressions::comparison(Type type, unsigned depth) {
  if (dice_.percent(60)) {
    const char* name = dice_.one_of({"<", ">="});
    return operation(name, {value(type, depth), value(type, depth)});
  }
  // Random values are never equal, but a few of their bits often are.
  const Expression few_bits = operation("&", {value(type, depth), constant(dice_.from_to(1, 6), type)});
  return operation(dice_.one_of({"==", "!="}), {few_bits, constant(0, type)});
}

Expression Expressions::assembled(Type type, unsigned depth) {
  std::vector<Expression> parts;
  if (type.is_struct) {
    const std::size_t source = dice_.below(kernel_.variables.size());
    if (kernel_.variables[source].type == type) return element(source, depth);
    for (const Type field : kernel_.fields) parts.push_back(value(field, depth / 2));
  } else {
    for (unsigned left = type.lanes; left > 0; left -= parts.back().type.lanes) {
      const unsigned lanes = dice_.from_to(1, std::min({left, type.lanes - 1, 4U}));
      parts.push_back(value(type.with_lanes(lanes), depth / 2));
    }
  }
  return literal(type, parts);
}

// Often at an edge, where a compiler's rewriting rules have their special cases.
Expression Expressions::number(Type type) {
  const Bits power = Bits{1} << dice_.below(type.bits), sign = Bits{1} << (type.bits - 1);
  return constant(dice_.one_of<Bits>({dice_.from_to(1, 9), dice_.bits(), power, power - 1, sign, ~Bits{0}}),
                  type);
}

Expression Expressions::loaded(Type type) {
  const auto lane = [&](Type scalar) {
    if (scalar.bits < 64) return converted(element(input, 0), scalar);
    const Expression low = converted(element(input, 0), ulong_type);
    return converted(operation("*", {low, constant(dice_.bits() | 1, ulong_type)}), scalar);
  };
  if (type.lanes == 1 && !type.is_struct) return lane(type);
  std::vector<Expression> parts;
  for (const Type each : type.is_struct ? kernel_.fields : std::vector(type.lanes, type.with_lanes(1)))
    parts.push_back(loaded(each));
  return literal(type, parts);
}

Expression Expressions::element(std::size_t variable, unsigned depth) {
  const unsigned length = kernel_.variables[variable].length;
  if (length == 0) return kernel_.at(variable);
  if (!owners_.contains(variable)) return kernel_.at(variable, {index(length, depth)});
  return kernel_.at(variable, {owners_.at(variable)[dice_.below(length / kernel_.group_size)]});
}

// Mostly the plain forms of real kernels, which compilers analyse and keep across barriers.
Expression Expressions::index(unsigned length, unsigned depth) {
  const Expression me = kernel_.at(local_id);
  const unsigned group = kernel_.group_size;
  if (length >= group && dice_.percent(65)) {
    const unsigned start =
        dice_.percent(60) ? dice_.below(length / group) * group : dice_.from_to(0, length - group);
    return dice_.percent(80) ? plus(me, start) : operation("-", {constant(start + group - 1), me});
  }
  if (dice_.percent(15)) return constant(dice_.below(length));
  if (dice_.percent(40)) {
    const unsigned period = dice_.from_to(2, std::min(length, 16U));
    return plus(operation("%", {me, constant(period)}), dice_.from_to(0, length - period));
  }
  const Expression any =
      depth > 0 ? value(uint_type, depth - 1) : operation("*", {me, constant(dice_.from_to(2, 7))});
  return operation("%", {any, constant(length)});
}

Expression Expressions::reshaped(Expression from, Type type) {
  if (from.type.is_struct) from = kernel_.field(from, dice_.below(kernel_.fields.size()));
  if (from.type.lanes == 1 && type.lanes > 1)
    return literal(type, std::vector(type.lanes, converted(from, type.with_lanes(1))));
  if (from.type.lanes != type.lanes || (type.lanes > 1 && dice_.percent(50))) {
    std::vector<unsigned> lanes(type.lanes);
    for (unsigned& lane : lanes) lane = dice_.below(from.type.lanes);
    from = swizzle(from, lanes);
  }
  return converted(from, type);
}

Expression Expressions::writable_part(Expression place) {
  if (place.type.is_struct && dice_.percent(70))
    place = kernel_.field(place, dice_.below(kernel_.fields.size()));
  const unsigned count = place.type.lanes;
  if (place.type.is_struct || count == 1 || dice_.percent(40)) return place;

  if (count % 2 == 0 && dice_.percent(40)) {
    const unsigned second = dice_.below(2);
    const bool alternates = dice_.percent(50);
    std::vector<unsigned> half(count / 2);
    for (unsigned i = 0; i < half.size(); ++i) half[i] = alternates ? 2 * i + second : second * count / 2 + i;
    return part(place, alternates ? (second ? "odd" : "even") : (second ? "hi" : "lo"), half);
  }
  std::vector<unsigned> lanes(count);
  std::ranges::iota(lanes, 0U);
  for (unsigned i = 1; i < count; ++i) std::swap(lanes[i], lanes[dice_.from_to(0, i)]);
  lanes.resize(dice_.from_to(1, std::min(count, 4U)));
  return swizzle(place, lanes);
}

Expression Expressions::condition() {
  if (dice_.percent(12)) {
    const char* name = dice_.one_of({"&&", "||"});
    return operation(name, {condition(), condition()});
  }
  if (dice_.percent(45)) return comparison(other_type(1), depth_ / 2);
  // The same test on both sides of a barrier tempts a compiler to copy the barrier into each path.
  if (!conditions_on_id_.empty() && dice_.percent(40)) return dice_.one_of(conditions_on_id_);
  return conditions_on_id_.emplace_back(condition_on_id());
}

Expression Expressions::condition_on_id() {
  const Expression me = kernel_.at(local_id);
  const Expression some = constant(dice_.from_to(1, kernel_.group_size - 1));
  if (dice_.percent(60)) return operation(dice_.one_of({"<", "<", ">="}), {me, some});
  const Expression rest = dice_.percent(30) ? me : operation("%", {me, constant(dice_.from_to(2, 4))});
  return operation(dice_.one_of({"==", "!="}), {rest, constant(0)});
}

// Of one of the kernel's variables, so that a kernel of plain words stays one.
Type Expressions::other_type(unsigned lanes) {
  return kernel_.variables[dice_.from_to(input, static_cast<unsigned>(kernel_.variables.size()) - 1)]
      .type.with_lanes(lanes);
}

}  // namespace clgauge::compiler
