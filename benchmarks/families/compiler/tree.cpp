#include "families/compiler/tree.hpp"

#include <numeric>
#include <utility>

#include "families/compiler/operators.hpp"

namespace clgauge::compiler {
namespace {

Expression node(Expression::Kind kind, Type type, std::vector<Expression> operands) {
  Expression made;
  made.kind = kind;
  made.type = type;
  made.operands = std::move(operands);
  return made;
}

}  // namespace

std::size_t Kernel::declare(const char* prefix, Type type, unsigned length, Space space) {
  variables.push_back({prefix + std::to_string(variables.size()), type, length, space});
  return variables.size() - 1;
}

Expression Kernel::at(std::size_t variable, std::vector<Expression> index) const {
  Expression made = node(Expression::Kind::variable, variables[variable].type, std::move(index));
  made.variable = variable;
  return made;
}

Expression Kernel::field(Expression whole, std::size_t number) const {
  unsigned first = 0;
  for (std::size_t earlier = 0; earlier < number; ++earlier) first += fields[earlier].lanes;
  std::vector<unsigned> lanes(fields[number].lanes);
  std::ranges::iota(lanes, first);
  Expression made = part(std::move(whole), "f" + std::to_string(number), lanes);
  made.type = fields[number];
  return made;
}

Expression constant(Bits value, Type type) {
  Expression made = node(Expression::Kind::constant, type, {});
  made.value = type.wrap(value);
  return made;
}

Expression part(Expression whole, std::string suffix, std::vector<unsigned> lanes) {
  const Type type = whole.type.with_lanes(static_cast<unsigned>(lanes.size()));
  Expression made = node(Expression::Kind::part, type, {std::move(whole)});
  made.suffix = std::move(suffix);
  made.lanes = std::move(lanes);
  return made;
}

Expression swizzle(Expression vector, std::vector<unsigned> lanes) {
  const bool has_letters = vector.type.lanes <= 4 && lanes.size() <= 4;
  std::string suffix = has_letters ? "" : "s";
  for (const unsigned lane : lanes) suffix += (has_letters ? "xyzw" : "0123456789abcdef")[lane];
  return part(std::move(vector), suffix, std::move(lanes));
}

Expression literal(Type type, std::vector<Expression> parts) {
  return node(Expression::Kind::literal, type, std::move(parts));
}

Expression converted(Expression value, Type type) {
  if (value.type == type) return value;
  return node(Expression::Kind::conversion, type, {std::move(value)});
}

Expression choice(std::vector<Expression> condition_and_values) {
  const Type type = condition_and_values.back().type;
  return node(Expression::Kind::choice, type, std::move(condition_and_values));
}

Expression operation(std::string_view name, std::vector<Expression> operands) {
  const Operator& op = operator_named(name);
  Type type = operands.front().type;
  if (op.form == Operator::Form::test) type = (type.lanes == 1 ? uint_type : type).with_sign(true);
  Expression made = node(Expression::Kind::operation, type, std::move(operands));
  made.op = &op;
  return made;
}

Expression plus(Expression value, unsigned amount) {
  if (amount == 0) return value;
  return operation("+", {std::move(value), constant(amount)});
}

Statement simple(Statement::Kind kind) {
  Statement made;
  made.kind = kind;
  return made;
}

Statement assignment(Expression place, Expression value) {
  return {Statement::Kind::assignment, std::move(place), {std::move(value)}, 1, {}, {}};
}

Statement branch(Expression condition, Block body) {
  return {Statement::Kind::branch, {}, {std::move(condition)}, 1, std::move(body), {}};
}

Statement loop(Expression counter, std::vector<Expression> start_and_limit, unsigned step, Block body) {
  return {Statement::Kind::loop, std::move(counter), std::move(start_and_limit), step, std::move(body), {}};
}

}  // namespace clgauge::compiler
