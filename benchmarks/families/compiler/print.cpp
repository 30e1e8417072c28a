#include "families/compiler/print.hpp"

#include <set>

#include "families/compiler/operators.hpp"

namespace clgauge::compiler {
namespace {

using std::to_string;

// Whether `to` holds every value of `from`.
bool holds_all(Type to, Type from) {
  return to.is_signed == from.is_signed ? to.bits >= from.bits : to.is_signed && to.bits > from.bits;
}

class Printer {
 public:
  explicit Printer(const Kernel& kernel) : kernel_(kernel) {}

  std::string source() {
    const std::string body = lines(kernel_.body, "  ");  // first, to learn which variables it uses
    std::string declarations;
    for (const std::size_t variable : used_) {
      if (variable >= first_free_variable) declarations += declaration(kernel_.variables[variable]);
    }
    std::string text = struct_definition() + "kernel ";
    if (kernel_.declares_group_size)
      text += "__attribute__((reqd_work_group_size(" + to_string(kernel_.group_size) + ", 1, 1)))\n";
    text += "void " + name_of(kernel_) + "(global ulong* out, global const uint* in) {\n";
    text += "  const uint me = get_local_id(0);\n  ulong sum = 0;\n" + declarations;
    text +=
        "  in += get_group_id(0) % " + to_string(distinct_groups) + " * " + to_string(input_stride) + ";\n";
    return text + body + "  out[get_global_id(0)] = sum;\n}\n";
  }

 private:
  std::string name(Type type) {
    uses_struct_ = uses_struct_ || type.is_struct;
    if (type.is_struct) return struct_name();
    const char* base = type.bits == 8 ? "char" : type.bits == 16 ? "short" : type.bits == 32 ? "int" : "long";
    return (type.is_signed ? "" : "u") + (base + (type.lanes == 1 ? "" : to_string(type.lanes)));
  }

  [[nodiscard]] std::string struct_name() const { return "Record" + to_string(kernel_.seed); }

  std::string struct_definition() {
    if (!uses_struct_) return "";
    std::string text = "typedef struct {";
    for (std::size_t i = 0; i < kernel_.fields.size(); ++i)
      text += " " + name(kernel_.fields[i]) + " f" + to_string(i) + ";";
    return text + " } " + struct_name() + ";\n";
  }

  std::string declaration(const Variable& variable) {
    std::string text = name(variable.type) + " " + variable.name;
    if (variable.length != 0) text += "[" + to_string(variable.length) + "]";
    if (variable.space == Space::group) return "  local " + text + ";\n";
    const std::string zero = variable.type.is_struct ? "{0}" : number(0, variable.type);
    return "  " + text + " = " + (variable.length != 0 ? "{" + zero + "}" : zero) + ";\n";
  }

  std::string lines(const Block& block, const std::string& indent) {
    std::string text;
    for (const Statement& each : block) text += indent + statement(each, indent) + "\n";
    return text;
  }

  std::string statement(const Statement& statement, const std::string& indent) {
    const auto braced = [&](const Block& block) {
      return " {\n" + lines(block, indent + "  ") + indent + "}";
    };
    switch (statement.kind) {
      case Statement::Kind::assignment:
        return bare(statement.place) + " = " + bare(statement.values[0]) + ";";
      case Statement::Kind::branch:
        return "if (" + bare(statement.values[0]) + ")" + braced(statement.body) +
               (statement.otherwise.empty() ? "" : " else" + braced(statement.otherwise));
      case Statement::Kind::loop: {
        const std::string counter = bare(statement.place);
        return "for (" + counter + " = " + bare(statement.values[0]) + "; " + counter + " < " +
               enclosed(statement.values[1]) + "; " + counter + " += " + to_string(statement.step) + ")" +
               braced(statement.body);
      }
      case Statement::Kind::break_loop:
        return "break;";
      case Statement::Kind::continue_loop:
        return "continue;";
      case Statement::Kind::barrier:
        break;
    }
    return "barrier(CLK_LOCAL_MEM_FENCE);";
  }

  std::string number(Bits value, Type type) {
    if (type.lanes > 1) return "(" + name(type) + ")(" + number(value, type.with_lanes(1)) + ")";
    const std::string suffix = std::string(type.is_signed ? "" : "u") + (type.bits == 64 ? "l" : "");
    // The least value has no literal, since the minus is an operator.
    const std::string digits =
        type.is_signed && value >> 63 != 0 ? "~" + to_string(~value) : to_string(value);
    return type.bits < 32 ? "(" + name(type) + ")" + digits : digits + suffix;
  }

  std::string conversion(const Expression& from, Type to) {
    const auto cast = [&](Type type) {
      if (type == from.type) return bare(from);
      return type.lanes == 1 ? "(" + name(type) + ")" + enclosed(from)
                             : "convert_" + name(type) + "(" + bare(from) + ")";
    };
    // What a signed type makes of a value that it cannot hold is up to the implementation.
    if (to.is_signed && !holds_all(to, from.type))
      return "as_" + name(to) + "(" + cast(to.with_sign(false)) + ")";
    return cast(to);
  }

  std::string applied(const Expression& expression) {
    const std::string op(expression.op->name);
    if (expression.op->form == Operator::Form::call) return op + "(" + listed(expression.operands) + ")";
    std::string text = enclosed(expression.operands[0]) + " " + op + " " + enclosed(expression.operands[1]);
    if (expression.type.lanes > 1 || expression.type.bits >= 32) return text;
    // Narrow scalars are promoted to int, which the product of two ushorts can overflow.
    return "(" + name(expression.type) + ")(" + (expression.type == Type{16} && op == "*" ? "1u * " : "") +
           text + ")";
  }

  std::string listed(const std::vector<Expression>& expressions) {
    std::string text;
    for (const Expression& each : expressions) text += (text.empty() ? "" : ", ") + bare(each);
    return text;
  }

  // Fit to be an operand.
  std::string enclosed(const Expression& expression) {
    const bool is_infix =
        expression.kind == Expression::Kind::operation && expression.op->form != Operator::Form::call;
    const bool is_loose =
        is_infix || expression.kind == Expression::Kind::choice || expression.type.lanes > 1;
    const bool is_place =
        expression.kind == Expression::Kind::variable || expression.kind == Expression::Kind::part;
    return is_loose && !is_place ? "(" + bare(expression) + ")" : bare(expression);
  }

  std::string bare(const Expression& expression) {
    const auto& operands = expression.operands;
    switch (expression.kind) {
      case Expression::Kind::constant:
        return number(expression.value, expression.type);
      case Expression::Kind::variable:
        used_.insert(expression.variable);
        return kernel_.variables[expression.variable].name +
               (operands.empty() ? "" : "[" + bare(operands[0]) + "]");
      case Expression::Kind::part:
        return enclosed(operands[0]) + "." + expression.suffix;
      case Expression::Kind::literal:
        return "(" + name(expression.type) + ")" +
               (expression.type.is_struct ? "{" + listed(operands) + "}" : "(" + listed(operands) + ")");
      case Expression::Kind::conversion:
        return conversion(operands[0], expression.type);
      case Expression::Kind::operation:
        return applied(expression);
      case Expression::Kind::choice:
        break;
    }
    const std::string text =
        enclosed(operands[0]) + " ? " + enclosed(operands[1]) + " : " + enclosed(operands[2]);
    return expression.type.lanes == 1 && expression.type.bits < 32
               ? "(" + name(expression.type) + ")(" + text + ")"
               : text;
  }

  const Kernel& kernel_;
  std::set<std::size_t> used_;
  bool uses_struct_ = false;
};

}  // namespace

std::string name_of(const Kernel& kernel) { return "seed_" + to_string(kernel.seed); }

std::string source_of(const Kernel& kernel) { return Printer(kernel).source(); }

}  // namespace clgauge::compiler
