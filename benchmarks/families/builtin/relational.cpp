// Comparing, classifying, selecting and shuffling.
#include <algorithm>
#include <cmath>

#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

// A formula whose truth is 1 in a scalar, and -1 in a vector.
#define HOLDS(...) IS((__VA_ARGS__) ? (xs.size() == 1 ? 1 : -1) : 0)

struct Relation {
  const char* call;
  Answer (*formula)(const Arguments&);
};

constexpr Relation comparisons[] = {{"x == y", HOLDS(x == y)}, {"x != y", HOLDS(x != y)},
                                    {"x < y", HOLDS(x < y)},   {"x <= y", HOLDS(x <= y)},
                                    {"x > y", HOLDS(x > y)},   {"x >= y", HOLDS(x >= y)}};

constexpr Relation floating_relations[] = {
    {"isequal(x, y)", HOLDS(x == y)},
    {"isnotequal(x, y)", HOLDS(x != y)},
    {"isgreater(x, y)", HOLDS(x > y)},
    {"isgreaterequal(x, y)", HOLDS(x >= y)},
    {"isless(x, y)", HOLDS(x < y)},
    {"islessequal(x, y)", HOLDS(x <= y)},
    {"islessgreater(x, y)", HOLDS(std::islessgreater(x, y))},
    {"isordered(x, y)", HOLDS(!std::isunordered(x, y))},
    {"isunordered(x, y)", HOLDS(std::isunordered(x, y))},
    {"isfinite(x)", HOLDS(std::isfinite(x))},
    {"isinf(x)", HOLDS(std::isinf(x))},
    {"isnan(x)", HOLDS(std::isnan(x))},
    {"isnormal(x)", HOLDS(std::isfinite(x) && fabsl(x) >= type.min_normal())},
    {"signbit(x)", HOLDS(std::signbit(x))}};

bool is_negative(Real x) { return x < 0; }

// A scalar condition counts if it is not zero, and a vector's if its top bit is set.
Answer selected(const Arguments& in) {
  const bool has_top_bit = in.z < 0 || in.z >= std::ldexp(1.0L, in.type.bits - 1);
  return (in.xs.size() == 1 ? in.z != 0 : has_top_bit) ? in.y : in.x;
}

Answer bits_selected(const Arguments& in) {
  const Type& type = in.type;
  const std::uint64_t mask = type.encode(in.z);
  const Real value = type.decode((type.encode(in.x) & ~mask) | (type.encode(in.y) & mask));
  return Answer(value).only_if(!std::isnan(in.x) && !std::isnan(in.y) && !std::isnan(in.z));
}

// From the lanes of x, followed by those of y where there are two sources.
Real shuffled(const Arguments& in, Real mask, std::size_t sources) {
  const std::size_t width = in.xs.size();
  const std::size_t from = static_cast<std::uint64_t>(mask) % (sources * width);
  return from < width ? in.xs[from] : in.ys[from - width];
}

void add_selections(Functions& functions, const Type& type) {
  const Operand any = any_of(type);
  const Operand mask = any_of(Type::integer(type.bits, false));
  functions.push_back({"bitselect(x, y, z)", type, {any, any, any}, bits_selected});
  functions.push_back({"select(x, y, z)", type, {any, any, mask}, selected});
  functions.push_back(
      {"select(x, y, z)", type, {any, any, any_of(Type::integer(type.bits, true))}, selected});

  const std::vector<unsigned> widths = {2, 4, 8, 16};
  functions.push_back(
      {"shuffle(x, y)", type, {any, mask}, IS(shuffled(arguments, y, 1)), exact, Scope::vector, widths});
  functions.push_back({"shuffle2(x, y, z)",
                       type,
                       {any, any, mask},
                       IS(shuffled(arguments, z, 2)),
                       exact,
                       Scope::vector,
                       widths});
}

// The ordinary values lean to one sign, so that even 16 lanes give both answers.
void add_any_and_all(Functions& functions, const Type& type) {
  const Type result = Type::integer(32, true);
  functions.push_back({"any(x)",
                       result,
                       {between(type, -10, 100)},
                       IS(std::ranges::any_of(xs, is_negative)),
                       exact,
                       Scope::vector});
  functions.push_back({"all(x)",
                       result,
                       {between(type, -100, 10)},
                       IS(std::ranges::all_of(xs, is_negative)),
                       exact,
                       Scope::vector});
}

}  // namespace

Functions relational_functions(const Target& target, int bits) {
  Functions functions;
  for (const Type& type : target.numbers(bits)) {
    const auto add = [&](std::span<const Relation> relations) {
      for (const auto& [call, formula] : relations) {
        functions.push_back({call, Type::integer(bits, true), operands_in(call, any_of(type)), formula});
      }
    };
    add(comparisons);
    if (type.is_floating()) add(floating_relations);
    if (type.kind == Type::Kind::signed_integer) add_any_and_all(functions, type);
    add_selections(functions, type);
  }
  return functions;
}

}  // namespace clgauge::builtin
