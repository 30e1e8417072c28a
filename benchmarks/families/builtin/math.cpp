// The floating-point operators, and the math and common functions.
#include <climits>

#include "families/builtin/math_formulas.hpp"
#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

using namespace formulas;

struct Ulps {
  constexpr Ulps(double all) : Ulps(all, all, all, all) {}
  constexpr Ulps(double single, double half, double embedded_single, double embedded_half)
      : fp32(single),
        fp16(half),
        embedded_fp32(embedded_single),
        embedded_fp16(embedded_half),
        fp64(single) {}

  [[nodiscard]] constexpr Ulps in_double(double bound) const {
    Ulps ulps = *this;
    ulps.fp64 = bound;
    return ulps;
  }

  [[nodiscard]] double on(const Target& target, int bits) const {
    if (bits == 64) return fp64;
    if (bits == 32) return target.is_embedded ? embedded_fp32 : fp32;
    return target.is_embedded ? embedded_fp16 : fp16;
  }

  double fp32, fp16, embedded_fp32, embedded_fp16, fp64;
};

// Of an operand's ordinary values.
struct Range {
  double low = -10, high = 10;
  bool is_int = false;
};

constexpr Range unit = {-1, 1}, positive = {0.01, 100}, small = {-3, 3}, small_int = {-4, 4, true};
constexpr Range share = {0, 1}, wide = {-1000, 1000};

struct MathLine {
  const char* call;
  Ulps ulps;
  Answer (*formula)(const Arguments&);
  Range x = {}, y = {}, z = {};
};

constexpr Ulps division = Ulps(2.5, 1, 3, 1).in_double(correctly_rounded);
constexpr Ulps of_mad = Ulps(1, unbounded, unbounded, unbounded).in_double(unbounded);
constexpr Ulps only_in_fp32 = Ulps(exact, unbounded, unbounded, unbounded).in_double(unbounded);

constexpr MathLine arithmetic_lines[] = {
    {"x + y", correctly_rounded, IS(x + y)},
    {"x - y", correctly_rounded, IS(x - y)},
    {"x * y", correctly_rounded, IS(x * y)},
    {"x / y", division, IS(x / y), {}, positive},
    {"1 / x", division, IS(1 / x), positive},
    {"fma(x, y, z)", correctly_rounded, IS(fmal(x, y, z))},
    {"mad(x, y, z)", of_mad, IS(multiply_add(x, y, z, type))},
    {"sqrt(x)", Ulps(3, 1.5, 4, 1.5).in_double(correctly_rounded), IS(sqrtl(x)), positive},
    {"rsqrt(x)", {2, 1, 4, 1}, IS(1 / sqrtl(x)), positive},
    {"ceil(x)", exact, IS(ceill(x))},
    {"floor(x)", exact, IS(floorl(x))},
    {"rint(x)", exact, IS(rintl(x))},
    {"round(x)", exact, IS(roundl(x))},
    {"trunc(x)", exact, IS(truncl(x))},
    {"copysign(x, y)", exact, IS(copysignl(x, y))},
    {"fabs(x)", exact, IS(fabsl(x))},
    {"fdim(x, y)", correctly_rounded, IS(fdiml(x, y))},
    {"fmax(x, y)", exact, IS(Answer(fmaxl(x, y)).either_zero())},
    {"fmax(x, y.s0)", exact, IS(Answer(fmaxl(x, y)).either_zero())},
    {"fmin(x, y)", exact, IS(Answer(fminl(x, y)).either_zero())},
    {"fmin(x, y.s0)", exact, IS(Answer(fminl(x, y)).either_zero())},
    {"maxmag(x, y)", exact, IS(by_magnitude(x, y, true))},
    {"minmag(x, y)", exact, IS(by_magnitude(x, y, false))},
    {"fmod(x, y)", exact, IS(fmodl(x, y)), wide, positive},
    {"remainder(x, y)", exact, IS(remainderl(x, y)), wide, positive},
    {"remquo(x, y, &other_int)", exact, IS(remainderl(x, y)), wide, positive},
    {"fract(x, &other)", correctly_rounded, IS(fraction(x, type))},
    {"(fract(x, &other), other)", exact, IS(floorl(x))},
    {"modf(x, &other)", exact, IS(copysignl(std::isinf(x) ? 0 : x - truncl(x), x))},
    {"(modf(x, &other), other)", exact, IS(truncl(x))},
    {"frexp(x, &other_int)", exact, IS(ldexpl(x, -binary_exponent(x)))},
    {"ldexp(x, y)", correctly_rounded, IS(ldexpl(x, static_cast<int>(y))), {}, small_int},
    {"ldexp(x, y.s0)", correctly_rounded, IS(ldexpl(x, static_cast<int>(y))), {}, small_int},
    {"logb(x)", exact, IS(logbl(x))},
    // A device without subnormals may step over them.
    {"nextafter(x, y)", exact, IS(Answer(type.next(x, y)).only_if(type.has_subnormals || x != 0))}};

constexpr MathLine lines_that_give_ints[] = {
    {"ilogb(x)", exact, IS(Answer(std::isinf(x) ? INT_MAX : logbl(x)).only_if(fabsl(x) > 0))},
    {"(frexp(x, &other_int), other_int)", exact, IS(binary_exponent(x))},
    {"(remquo(x, y, &other_int), other_int % 128)", exact, IS(low_quotient(x, y)), wide, positive},
    {"(lgamma_r(x, &other_int), other_int)", exact, IS(gamma_sign(x).only_if(std::isfinite(x)))}};

constexpr MathLine exponential_lines[] = {
    {"exp(x)", {3, 2, 4, 3}, IS(expl(x))},
    {"exp2(x)", {3, 2, 4, 3}, IS(exp2l(x))},
    {"exp10(x)", {3, 2, 4, 3}, IS(powl(10, x)), small},
    {"expm1(x)", {3, 2, 4, 3}, IS(expm1l(x)), small},
    {"log(x)", {3, 2, 4, 3}, IS(logl(x)), positive},
    {"log2(x)", {3, 2, 4, 3}, IS(log2l(x)), positive},
    {"log10(x)", {3, 2, 4, 3}, IS(log10l(x)), positive},
    {"log1p(x)", {2, 2, 4, 3}, IS(log1pl(x)), {-0.9, 3}},
    {"pow(x, y)", {16, 4, 16, 5}, IS(power(x, y)), {0.1, 20}, small},
    {"pown(x, y)", {16, 4, 16, 5}, IS(power(x, y)), {}, small_int},
    {"powr(x, y)", {16, 4, 16, 5}, IS(pow_r(x, y)), {0.1, 20}, small},
    {"rootn(x, y)", {16, 4, 16, 5}, IS(root_n(x, y)), positive, {1, 9, true}},
    {"cbrt(x)", {2, 2, 4, 2}, IS(cbrtl(x)), wide},
    {"hypot(x, y)", {4, 2, 4, 3}, IS(hypotl(x, y))},
    {"erf(x)", {16, 4, 16, 4}, IS(erfl(x)), small},
    {"erfc(x)", {16, 4, 16, 4}, IS(erfcl(x)), small},
    {"tgamma(x)", {16, 4, 16, 4}, IS(Answer(tgammal(x)).either_zero()), {0.1, 9}},
    {"lgamma(x)", unbounded, IS(lgammal(x)), positive},
    {"lgamma_r(x, &other_int)", unbounded, IS(lgammal(x)), positive}};

constexpr MathLine trigonometric_lines[] = {{"sin(x)", {4, 2, 4, 2}, IS(sinl(x))},
                                            {"cos(x)", {4, 2, 4, 2}, IS(cosl(x))},
                                            {"tan(x)", {5, 2.5, 5, 3}, IS(tanl(x))},
                                            {"sincos(x, &other)", {4, 2, 4, 2}, IS(sinl(x))},
                                            {"(sincos(x, &other), other)", {4, 2, 4, 2}, IS(cosl(x))},
                                            {"sinpi(x)", {4, 2, 4, 2}, IS(sin_pi(x))},
                                            {"cospi(x)", {4, 2, 4, 2}, IS(cos_pi(x))},
                                            {"tanpi(x)", {6, 2, 6, 3}, IS(sin_pi(x) / cos_pi(x))},
                                            {"asin(x)", {4, 2, 4, 3}, IS(asinl(x)), unit},
                                            {"acos(x)", {4, 2, 4, 3}, IS(acosl(x)), unit},
                                            {"atan(x)", {5, 2, 5, 3}, IS(atanl(x))},
                                            {"atan2(x, y)", {6, 2, 6, 3}, IS(atan2l(x, y))},
                                            {"asinpi(x)", {5, 2, 5, 3}, IS(asinl(x) / pi), unit},
                                            {"acospi(x)", {5, 2, 5, 3}, IS(acosl(x) / pi), unit},
                                            {"atanpi(x)", {5, 2, 5, 3}, IS(atanl(x) / pi)},
                                            {"atan2pi(x, y)", {6, 2, 6, 3}, IS(atan2l(x, y) / pi)},
                                            {"sinh(x)", {4, 2, 4, 3}, IS(sinhl(x))},
                                            {"cosh(x)", {4, 2, 4, 3}, IS(coshl(x))},
                                            {"tanh(x)", {5, 2, 5, 3}, IS(tanhl(x)), small},
                                            {"asinh(x)", {4, 2, 4, 3}, IS(asinhl(x))},
                                            {"acosh(x)", {4, 2, 4, 3}, IS(acoshl(x)), {1, 10}},
                                            {"atanh(x)", {5, 2, 5, 3}, IS(atanhl(x)), {-0.99, 0.99}}};

constexpr auto clamped = IS(Answer(fminl(fmaxl(x, y), z)).either_zero().only_if(y <= z));
constexpr auto larger = IS(Answer(fmaxl(x, y)).either_zero().only_if(std::isfinite(x + y)));
constexpr auto smaller = IS(Answer(fminl(x, y)).either_zero().only_if(std::isfinite(x + y)));

constexpr MathLine common_lines[] = {
    {"clamp(x, y, z)", exact, clamped},
    {"clamp(x, y.s0, z.s0)", exact, clamped},
    {"max(x, y)", exact, larger},
    {"max(x, y.s0)", exact, larger},
    {"min(x, y)", exact, smaller},
    {"min(x, y.s0)", exact, smaller},
    {"degrees(x)", 2, IS(x * 180 / pi)},
    {"radians(x)", 2, IS(x * pi / 180), wide},
    {"mix(x, y, z)", only_in_fp32, IS(blend(x, y, z)), {}, {}, share},
    {"mix(x, y, z.s0)", only_in_fp32, IS(blend(x, y, z)), {}, {}, share},
    {"step(x, y)", exact, IS(y < x ? 0 : 1)},
    {"step(x.s0, y)", exact, IS(y < x ? 0 : 1)},
    {"smoothstep(x, y, z)", only_in_fp32, IS(smooth_step(x, y, z)), {-10, -1}, {1, 10}},
    {"smoothstep(x.s0, y.s0, z)", only_in_fp32, IS(smooth_step(x, y, z)), {-10, -1}, {1, 10}},
    {"sign(x)", exact, IS(std::isnan(x) ? 0 : copysignl(x == 0 ? 0 : 1, x))}};

// Each exists after `half_` and after `native_`.
constexpr MathLine quick_lines[] = {{"sin(x)", 8192, IS(Answer(sinl(x)).only_if(fabsl(x) <= 65536)), small},
                                    {"cos(x)", 8192, IS(Answer(cosl(x)).only_if(fabsl(x) <= 65536)), small},
                                    {"tan(x)", 8192, IS(Answer(tanl(x)).only_if(fabsl(x) <= 65536)), unit},
                                    {"exp(x)", 8192, IS(expl(x))},
                                    {"exp2(x)", 8192, IS(exp2l(x))},
                                    {"exp10(x)", 8192, IS(powl(10, x)), small},
                                    {"log(x)", 8192, IS(logl(x)), positive},
                                    {"log2(x)", 8192, IS(log2l(x)), positive},
                                    {"log10(x)", 8192, IS(log10l(x)), positive},
                                    {"powr(x, y)", 8192, IS(pow_r(x, y)), {0.1, 20}, small},
                                    {"sqrt(x)", 8192, IS(sqrtl(x)), positive},
                                    {"rsqrt(x)", 8192, IS(1 / sqrtl(x)), positive},
                                    {"recip(x)", 8192, IS(1 / x), positive},
                                    {"divide(x, y)", 8192, IS(x / y), {}, positive}};

// The bounds under -cl-fast-relaxed-math, on the operands for which it has any.
constexpr MathLine relaxed_lines[] = {
    {"x / y", division, IS(x / y), positive, positive},
    {"sqrt(x)", {3, 0, 4, 0}, IS(sqrtl(x)), positive},
    {"rsqrt(x)", {2, 0, 4, 0}, IS(1 / sqrtl(x)), positive},
    {"floor(x)", exact, IS(floorl(x))},
    {"fmax(x, y)", exact, IS(Answer(fmaxl(x, y)).either_zero())},
    {"exp(x)", {3, 0, 4, 0}, IS(Answer(expl(x)).within_ulps(floorl(fabsl(2 * x))))},
    {"exp2(x)", {3, 0, 4, 0}, IS(Answer(exp2l(x)).within_ulps(floorl(fabsl(2 * x))))},
    {"log(x)", {3, 0, 4, 0}, IS(Answer(logl(x)).within(x >= 0.5 && x <= 2 ? 0x1p-21 : 0)), positive},
    {"log2(x)", {3, 0, 4, 0}, IS(Answer(log2l(x)).within(x >= 0.5 && x <= 2 ? 0x1p-21 : 0)), positive},
    {"pow(x, y)", 8192, IS(powl(x, y)), {0.1, 20}, small},
    {"sin(x)", exact, IS(Answer(sinl(x)).within(0x1p-11)), small},
    {"cos(x)", exact, IS(Answer(cosl(x)).within(0x1p-11)), small},
    {"acos(x)", 4096, IS(acosl(x)), unit},
    {"atan(x)", 4096, IS(atanl(x))}};

Functions math_functions(std::span<const MathLine> lines, const Target& target, int bits,
                         const std::string& prefix = "") {
  if (!target.floats.contains(bits)) return {};
  const Type type = target.floats.at(bits);
  const auto over = [&](const Range& range) {
    return between(range.is_int ? Type::integer(32, true) : type, range.low, range.high);
  };
  Functions functions;
  for (const MathLine& line : lines) {
    functions.push_back({prefix + line.call, type,
                         operands_in(line.call, over(line.x), over(line.y), over(line.z)), line.formula,
                         line.ulps.on(target, bits)});
  }
  return functions;
}

Functions without_bounds(Functions functions) {
  for (Function& function : functions) function.ulps = unbounded;
  return functions;
}

}  // namespace

Functions arithmetic_functions(const Target& target, int bits) {
  Functions functions = math_functions(arithmetic_lines, target, bits);
  for (Function& function : math_functions(lines_that_give_ints, target, bits)) {
    function.result = Type::integer(32, true);
    functions.push_back(function);
  }
  if (functions.empty()) return {};
  functions.push_back({"nan(x)", target.floats.at(bits), {any_of(Type::integer(bits, false))}, IS(NAN)});
  return functions;
}

Functions exponential_functions(const Target& target, int bits) {
  return math_functions(exponential_lines, target, bits);
}

Functions trigonometric_functions(const Target& target, int bits) {
  return math_functions(trigonometric_lines, target, bits);
}

Functions common_functions(const Target& target, int bits) {
  return math_functions(common_lines, target, bits);
}

Functions half_functions(const Target& target, int bits) {
  Target flushing = target;
  flushing.floats.at(bits).has_subnormals = false;  // these functions may, on any device
  return math_functions(quick_lines, flushing, bits, "half_");
}

Functions native_functions(const Target& target, int bits) {
  return without_bounds(math_functions(quick_lines, target, bits, "native_"));
}

Functions relaxed_functions(const Target& target, int bits) {
  const Functions functions = math_functions(relaxed_lines, target, bits);
  return target.has_opencl_c_2() ? functions : without_bounds(functions);
}

}  // namespace clgauge::builtin
