// The integer operators and functions.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>

#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

Wide whole(Real value) { return static_cast<Wide>(value); }
Real wrapped(const Type& type, Wide value) { return type.decode(static_cast<std::uint64_t>(value)); }

// A formula in integer arithmetic, whose value wraps around as x's type does.
#define WRAPS(...)                                                                 \
  +[](const Arguments& in) -> Answer {                                             \
    [[maybe_unused]] const Wide x = whole(in.x), y = whole(in.y), z = whole(in.z); \
    [[maybe_unused]] const int bits = in.type.bits;                                \
    return wrapped(in.type, __VA_ARGS__);                                          \
  }

// The low 128 bits.
Wide product(Wide x, Wide y) { return static_cast<Wide>(static_cast<unsigned __int128>(x) * y); }

Wide low_mask(Wide count) { return (Wide{1} << count) - 1; }
std::uint64_t low_bits(Wide x, int count) { return static_cast<std::uint64_t>(x & low_mask(count)); }

// Signed overflow is undefined, and so is that of the int to which a small scalar is promoted.
Answer overflowing(const Type& type, Real precise, Wide low) {
  const bool is_defined = type.is_signed() ? type.contains(precise) : type.bits >= 32 || precise <= INT_MAX;
  return Answer(wrapped(type, low)).only_if(is_defined);
}

Answer quotient_or_rest(const Arguments& in, bool is_rest) {
  if (in.y == 0 || !in.type.contains(in.x / in.y)) return Answer(0).only_if(false);
  return static_cast<Real>(is_rest ? whole(in.x) % whole(in.y) : whole(in.x) / whole(in.y));
}

// A shift takes its count modulo the bits of x, after any promotion.
int shift_of(const Arguments& in) {
  return static_cast<int>(whole(in.y) &
                          ((in.xs.size() == 1 ? std::max(in.type.bits, 32) : in.type.bits) - 1));
}

Wide rotated(Wide x, Wide count, int bits) {
  const auto twice = static_cast<unsigned __int128>(low_bits(x, bits)) << bits | low_bits(x, bits);
  return static_cast<Wide>(twice >> (bits - (count & (bits - 1))));
}

struct IntegerLine {
  const char* call;
  Answer (*formula)(const Arguments&);
};

constexpr IntegerLine integer_lines[] = {
    {"x + y", IS(overflowing(type, x + y, whole(x) + whole(y)))},
    {"x - y", IS(overflowing(type, x - y, whole(x) - whole(y)))},
    {"x * y", IS(overflowing(type, x* y, product(whole(x), whole(y))))},
    {"x / y", IS(quotient_or_rest(arguments, false))},
    {"x % y", IS(quotient_or_rest(arguments, true))},
    // Compilers turn these into multiplications and shifts.
    {"x / (T)7", WRAPS(x / 7)},
    {"x / (T)8", WRAPS(x / 8)},
    {"x % (T)10", WRAPS(x % 10)},
    {"(x << 1) ^ (y >> 5)", WRAPS((x << 1) ^ (y >> 5))},
    {"x << y", WRAPS(x << shift_of(in))},
    {"x >> y", WRAPS(x >> shift_of(in))},
    {"(x & y) | (~x ^ z)", WRAPS((x & y) | (~x ^ z))},
    {"add_sat(x, y)", IS(type.saturated(x + y))},
    {"sub_sat(x, y)", IS(type.saturated(x - y))},
    {"mad_sat(x, y, z)", IS(type.saturated(fmal(x, y, z)))},
    {"hadd(x, y)", WRAPS((x + y) >> 1)},
    {"rhadd(x, y)", WRAPS((x + y + 1) >> 1)},
    {"mul_hi(x, y)", WRAPS(product(x, y) >> bits)},
    {"mad_hi(x, y, z)", WRAPS((product(x, y) >> bits) + z)},
    {"max(x, y)", IS(std::max(x, y))},
    {"max(x, y.s0)", IS(std::max(x, y))},
    {"min(x, y)", IS(std::min(x, y))},
    {"min(x, y.s0)", IS(std::min(x, y))},
    {"clamp(x, y, z)", IS(Answer(std::min(std::max(x, y), z)).only_if(y <= z))},
    {"clamp(x, y.s0, z.s0)", IS(Answer(std::min(std::max(x, y), z)).only_if(y <= z))},
    {"clz(x)", WRAPS(std::countl_zero(low_bits(x, bits)) - (64 - bits))},
    {"popcount(x)", WRAPS(std::popcount(low_bits(x, bits)))},
    {"rotate(x, y)", WRAPS(rotated(x, y, bits))},
    {"rotate(x, (V)7)", WRAPS(rotated(x, 7, bits))}};

void add_24_bit_functions(Functions& functions, const Type& type) {
  const Real low = type.is_signed() ? -0x1p23 : 0, high = low + 0x1p24 - 1;
  const Operand factor = between(type, low, high);
  const Formula formula = [=](const Arguments& in) {
    const bool is_short = std::min(in.x, in.y) >= low && std::max(in.x, in.y) <= high;
    return Answer(wrapped(type, whole(in.x * in.y + in.z))).only_if(is_short);
  };
  functions.push_back({"mul24(x, y)", type, {factor, factor}, formula});
  functions.push_back({"mad24(x, y, z)", type, {factor, factor, any_of(type)}, formula});
}

Wide reversed(Wide x, int bits) {
  Wide result = 0;
  for (int bit = 0; bit < bits; ++bit) result = result << 1 | (x >> bit & 1);
  return result;
}

// The five bits of x from the second up.
Wide field_of(Wide x, bool is_signed) { return (x >> 2 & 31) - (is_signed ? (x >> 1 & 32) : 0); }

void add_bit_field_functions(Functions& functions, const Type& type) {
  const Operand any = any_of(type);
  functions.push_back({"bit_reverse(x)", type, {any}, WRAPS(reversed(x, bits))});
  functions.push_back({"bitfield_insert(x, y, 2, 5)", type, {any, any}, WRAPS((x & ~124) | (y & 31) << 2)});
  functions.push_back({"bitfield_extract_signed(x, 2, 5)",
                       Type::integer(type.bits, true),
                       {any},
                       IS(static_cast<Real>(field_of(whole(x), true)))});
  functions.push_back({"bitfield_extract_unsigned(x, 2, 5)",
                       Type::integer(type.bits, false),
                       {any},
                       IS(static_cast<Real>(field_of(whole(x), false)))});
}

// Of the four bytes in x and the four in y, packed or as vectors.
void add_dot_products(Functions& functions, const Target& target, const Type& a, const Type& b) {
  const Type sum = Type::integer(32, a.is_signed() || b.is_signed());
  const Operand packed = any_of(Type::integer(32, false));
  const Formula formula = [=](const Arguments& in) -> Answer {
    Real total = in.z;
    for (const int shift : {0, 8, 16, 24})
      total += wrapped(a, whole(in.x) >> shift) * wrapped(b, whole(in.y) >> shift);
    return sum.saturated(total);
  };
  const auto add = [&](const std::string& suffix, const std::string& factors) {
    for (const auto& call :
         {fmt::format("dot{}({})", suffix, factors), fmt::format("dot_acc_sat{}({}, z)", suffix, factors)}) {
      functions.push_back(
          {call, sum, operands_in(call, packed, packed, any_of(sum)), formula, exact, Scope::lane, {1}});
    }
  };
  if (target.has("__opencl_c_integer_dot_product_input_4x8bit")) {
    add("", fmt::format("as_{}4(x), as_{}4(y)", a.name, b.name));
  }
  if (target.has("__opencl_c_integer_dot_product_input_4x8bit_packed")) {
    add(fmt::format("_4x8packed_{}{}_{}", a.is_signed() ? 's' : 'u', b.is_signed() ? 's' : 'u', sum.name),
        "x, y");
  }
}

}  // namespace

Functions integer_functions(const Target& target, int bits) {
  Functions functions;
  for (const Type& type : target.integers(bits)) {
    const Operand any = any_of(type);
    const Type magnitude = Type::integer(bits, false);
    for (const auto& [call, formula] : integer_lines)
      functions.push_back({call, type, operands_in(call, any), formula});
    functions.push_back({"abs(x)", magnitude, {any}, IS(fabsl(x))});
    functions.push_back({"abs_diff(x, y)", magnitude, {any, any}, IS(fabsl(x - y))});
    if (bits < 32 || (bits == 32 && target.has_long)) {
      functions.push_back({"upsample(x, y)",
                           Type::integer(2 * bits, type.is_signed()),
                           {any, any_of(magnitude)},
                           IS(ldexpl(x, type.bits) + y)});
    }
    if (bits == 32) add_24_bit_functions(functions, type);
  }
  return functions;
}

Functions later_integer_functions(const Target& target, int bits) {
  Functions functions;
  for (const Type& type : target.integers(bits)) {
    if (target.has_opencl_c_2()) {
      functions.push_back(
          {"ctz(x)", type, {any_of(type)}, WRAPS(std::min(std::countr_zero(low_bits(x, bits)), bits))});
    }
    if (target.has("cl_khr_extended_bit_ops")) add_bit_field_functions(functions, type);
    if (bits != 8) continue;
    for (const Type& other : target.integers(bits)) add_dot_products(functions, target, type, other);
  }
  return functions;
}

}  // namespace clgauge::builtin
