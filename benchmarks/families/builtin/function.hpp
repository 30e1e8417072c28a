// One built-in function on one type: how to call it, what to feed it, and what it must return.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "families/builtin/answer.hpp"

namespace clgauge::builtin {

// What one result depends on.
struct Arguments {
  Real x, y, z;
  const Type& type;  // of x

  // Those of the whole vector, or of the whole group for a collective function, and this one's place there.
  std::span<const Real> xs, ys;
  std::size_t lane;
};

using Formula = std::function<Answer(const Arguments&)>;

// The formula for a line of a table, as an expression in the members of Arguments.
#define IS(...)                                                             \
  +[](const Arguments& arguments) -> Answer {                               \
    [[maybe_unused]] const auto& [x, y, z, type, xs, ys, lane] = arguments; \
    return __VA_ARGS__;                                                     \
  }

struct Operand {
  Type type;
  std::function<Real(std::uint64_t index)> ordinary;  // seeded values on which nothing special happens
};

// Evenly spread. For an integer type, both ends are included.
Operand between(const Type& type, Real low, Real high);

// Integers of every length, or floating-point values of everyday sizes.
Operand any_of(const Type& type);

// Whose operands a result depends on.
enum class Scope { lane, vector, sub_group, work_group };

struct Function {
  // OpenCL C in the operands x, y and z. `$` stands for a vector's width, T and V for x's scalar and vector
  // type, and `y.s0` makes y a scalar. Second results can go to `other`, of x's type, or to `other_int`. A
  // call that mentions `results` stores its own.
  std::string call;
  Type result;
  std::vector<Operand> operands;
  Formula formula;
  double ulps = exact;
  Scope scope = Scope::lane;
  std::vector<unsigned> widths = {1, 2, 3, 4, 8, 16};

  [[nodiscard]] bool is_collective() const { return scope == Scope::sub_group || scope == Scope::work_group; }
  [[nodiscard]] const char* group_kind() const {
    return scope == Scope::sub_group ? "sub_group" : "work_group";
  }
  [[nodiscard]] bool is_among(const std::vector<std::string_view>& beginnings) const;
  [[nodiscard]] bool takes_scalar(std::size_t operand) const;
  [[nodiscard]] bool has_width(unsigned width) const;
  [[nodiscard]] std::string call_at(unsigned width) const;
};

using Functions = std::vector<Function>;

constexpr std::string_view operand_names = "xyz";

// As many of the three as `call` uses.
std::vector<Operand> operands_in(const std::string& call, const Operand& x, const Operand& y,
                                 const Operand& z);
std::vector<Operand> operands_in(const std::string& call, const Operand& each);

// "float" or "float4".
std::string vector_name(const char* scalar, unsigned width);

}  // namespace clgauge::builtin
