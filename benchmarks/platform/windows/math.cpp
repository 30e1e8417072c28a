// Devices are judged against these functions, and MinGW's own are far off for some arguments: a sine of 1e22
// has no right digit. The linker's --wrap sends every call here.
#include <boost/math/constants/constants.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <limits>
#include <numbers>

extern "C" long double __real_sinl(long double);
extern "C" long double __real_cosl(long double);
extern "C" long double __real_nextafterl(long double, long double);
extern "C" long double __real_powl(long double, long double);

namespace {

// The largest double, with 250 bits to spare after the point.
using Long = boost::multiprecision::number<
    boost::multiprecision::cpp_bin_float<1280, boost::multiprecision::digit_base_2>>;

// Of the angle plus so many right angles. The processor is precise within half a right angle of zero.
long double sine(long double angle, int right_angles) {
  if (!std::isfinite(angle)) return NAN;
  if (std::abs(angle) > std::numbers::pi / 4) {
    static const Long right_angle = boost::math::constants::pi<Long>() / 2, inverse = 1 / right_angle;
    const Long exact = Long(angle) * inverse, whole = round(exact);
    angle = static_cast<long double>(Long((exact - whole) * right_angle));
    right_angles += static_cast<int>(Long(whole - 4 * floor(ldexp(whole, -2))));
  }
  const long double value = right_angles % 2 == 0 ? __real_sinl(angle) : __real_cosl(angle);
  return right_angles % 4 < 2 ? value : -value;
}

}  // namespace

extern "C" long double __wrap_sinl(long double x) { return sine(x, 0); }
extern "C" long double __wrap_cosl(long double x) { return sine(x, 1); }
extern "C" long double __wrap_tanl(long double x) { return sine(x, 0) / sine(x, 1); }

extern "C" long double __wrap_acoshl(long double x) {
  return x >= 1 ? std::log1p(x - 1 + std::sqrt((x - 1) * (x + 1))) : NAN;
}

extern "C" long double __wrap_fdiml(long double x, long double y) { return x <= y ? 0 : x - y; }

// MinGW raises to a whole power by squaring, whose error grows with the exponent.
extern "C" long double __wrap_powl(long double x, long double y) {
  const long double rough = __real_powl(x, y);
  if (std::abs(y) <= 1024 || !std::isfinite(y) || !std::isnormal(rough)) return rough;
  return std::copysign(std::exp2(y * std::log2(std::abs(x))), rough);
}

extern "C" long double __wrap_nextafterl(long double from, long double to) {
  const bool leaves_zero = from == 0 && std::islessgreater(from, to);
  return leaves_zero ? std::copysign(std::numeric_limits<long double>::denorm_min(), to)
                     : __real_nextafterl(from, to);
}

extern "C" long double __wrap_tgammal(long double x) {
  constexpr long double past_range = 1700;
  if (std::isnan(x) || (x < 0 && x == std::floor(x))) return NAN;
  if (x == 0) return 1 / x;
  if (x > past_range) return INFINITY;
  if (x < -past_range) return std::fmod(std::floor(x), 2) == 0 ? 0.0 : -0.0;
  return boost::math::tgamma(x);
}
