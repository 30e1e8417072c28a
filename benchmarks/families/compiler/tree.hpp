// A generated kernel as a tree, which is printed for the driver and interpreted for the right answer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::compiler {

// An integer of any type, extended by its sign.
using Bits = std::uint64_t;

constexpr unsigned max_lanes = 16;
constexpr unsigned max_group_size = 128;

// Group g sees the input from word `g % distinct_groups * input_stride` on, so that the host need not work
// out more than a few groups.
constexpr unsigned distinct_groups = 4, input_stride = 32, input_window = 3 * max_group_size;

// A scalar, a vector, or the kernel's one struct, whose lanes are those of all its fields in a row.
struct Type {
  unsigned bits = 32;
  bool is_signed = false;
  unsigned lanes = 1;
  bool is_struct = false;

  bool operator==(const Type&) const = default;

  [[nodiscard]] Type with_lanes(unsigned count) const { return {bits, is_signed, count}; }
  [[nodiscard]] Type with_sign(bool sign) const { return {bits, sign, lanes}; }

  // The value of this type that has the same low bits.
  [[nodiscard]] Bits wrap(Bits value) const {
    const Bits sign = Bits{1} << (bits - 1);
    const Bits low = value & (2 * sign - 1);
    return is_signed ? (low ^ sign) - sign : low;
  }
};

constexpr Type uint_type, ulong_type = {64};

struct Operator;

struct Expression {
  enum class Kind {
    constant,    // `value` in every lane
    variable,    // an array has its index as the operand
    part,        // a swizzle or a field: these `lanes` of the operand, which `suffix` names
    literal,     // a vector or a struct, from the lanes of all operands
    conversion,  // to another width or sign
    operation,   // `op` on two operands of one type
    choice,      // a ? b : c
  };

  Kind kind = Kind::constant;
  Type type;
  std::vector<Expression> operands;
  Bits value = 0;
  std::size_t variable = 0;
  const Operator* op = nullptr;
  std::string suffix;
  std::vector<unsigned> lanes;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind { assignment, branch, loop, barrier, break_loop, continue_loop };

  Kind kind = Kind::barrier;
  Expression place;                // that an assignment writes, or a loop's counter
  std::vector<Expression> values;  // an assignment's value, a branch's condition, or a loop's start and limit
  unsigned step = 1;
  Block body, otherwise;
};

enum class Space { item, group, input };  // private, local and global memory

// A work-item's own variables start as 0. Those of the group start undefined.
struct Variable {
  std::string name;
  Type type;
  unsigned length = 0;  // 0 if it is no array
  Space space = Space::item;
};

// Every kernel has these variables first. `sum` is a work-item's answer.
enum : std::size_t { local_id, sum, input, first_free_variable };

struct Kernel {
  std::uint64_t seed = 0;
  unsigned group_size = 1;
  bool declares_group_size = false;
  std::vector<Type> fields;  // of its struct
  std::vector<Variable> variables = {
      {"me", uint_type}, {"sum", ulong_type}, {"in", uint_type, input_window, Space::input}};
  Block body;

  // Gives the variable's number, which also ends its name.
  std::size_t declare(const char* prefix, Type type, unsigned length = 0, Space space = Space::item);

  [[nodiscard]] Expression at(std::size_t variable, std::vector<Expression> index = {}) const;
  [[nodiscard]] Expression field(Expression whole, std::size_t number) const;
};

Expression constant(Bits value, Type type = uint_type);
Expression part(Expression whole, std::string suffix, std::vector<unsigned> lanes);
Expression swizzle(Expression vector, std::vector<unsigned> lanes);
Expression literal(Type type, std::vector<Expression> parts);
Expression converted(Expression value, Type type);
Expression choice(std::vector<Expression> condition_and_values);

// The operands are a list because C++ evaluates a list in order, and a call's arguments in any order.
Expression operation(std::string_view name, std::vector<Expression> operands);

// `value + amount`, or just `value` if that is the same.
Expression plus(Expression value, unsigned amount);

Statement simple(Statement::Kind kind);
Statement assignment(Expression place, Expression value);
Statement branch(Expression condition, Block body);
Statement loop(Expression counter, std::vector<Expression> start_and_limit, unsigned step, Block body);

}  // namespace clgauge::compiler
