#include "families/builtin/known_faults.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge::builtin {
namespace {

using namespace platform;

#define EXCUSE(...)                                                         \
  +[](const Answer& right, const Arguments& arguments) -> Answer {          \
    [[maybe_unused]] const auto& [x, y, z, type, xs, ys, lane] = arguments; \
    return __VA_ARGS__;                                                     \
  }

// Each takes a condition in the members of Arguments, and `right`.
#define ANY_RESULT_IF(...) EXCUSE(right.only_if(!(__VA_ARGS__)))
#define EITHER_ZERO_IF(...) EXCUSE((__VA_ARGS__) ? right.either_zero() : right)

Real largest_size(std::span<const Real> xs) {
  Real largest = 0;
  for (const Real x : xs) largest = std::fmax(largest, std::abs(x));
  return largest;
}

// Its length is infinite, or below the normal numbers.
bool is_extreme(std::span<const Real> xs, const Type& type) {
  return std::isinf(largest_size(xs)) || largest_size(xs) < type.min_normal();
}

constexpr auto of_nan = ANY_RESULT_IF(std::isnan(x) && right.value == 0);
constexpr auto of_truths_past_one = ANY_RESULT_IF(largest_size(xs) > 1);

std::vector<KnownFault> all_faults() {
  const KnownFault::Names floats = {"float", "double"};
  const std::vector<Table*> conversions = {conversion_functions, rounding_functions};
  // clang-format off
  return {
      {"fract_zero_sign", {pocl, nvidia}, {arithmetic_functions}, {"fract"}, floats,
       EITHER_ZERO_IF(x == 0 || std::isinf(x))},
      {"fract_half", {intel_cpu}, {arithmetic_functions}, {"fract"}, {"half"},
       ANY_RESULT_IF(!std::isfinite(x))},
      {"ldexp_subnormal", {pocl}, {arithmetic_functions}, {"ldexp(x, y.s0)"}, {"float"},
       ANY_RESULT_IF(xs.size() > 1 && x != 0 && std::abs(right.value) < type.min_normal())},
      {"lgamma_r_sign", {nvidia}, {arithmetic_functions}, {"(lgamma_r"}, floats},
      {"tgamma_accuracy", {rusticl}, {exponential_functions}, {"tgamma"}, {"float"},
       ANY_RESULT_IF(std::isfinite(x) && x != 0 && (std::abs(x) > 8 || std::abs(x) < 1e-5))},
      {"sin_beside_huge", {pocl}, {trigonometric_functions}, {"sin(", "cos(", "tan(", "sincos", "(sincos"}, {"float"},
       ANY_RESULT_IF(std::abs(x) < 0x1p-6 && largest_size(xs) >= 0x1p23)},
      {"sinpi_zero_sign", {pocl}, {trigonometric_functions}, {"sinpi", "cospi", "atanpi"}, floats,
       EITHER_ZERO_IF(right.value == 0)},
      {"tanpi_zero_sign", {pocl, nvidia}, {trigonometric_functions}, {"tanpi"}, floats,
       EITHER_ZERO_IF(right.value == 0)},
      {"sign_of_zero", {nvidia}, {common_functions}, {"sign("}, floats,
       EITHER_ZERO_IF(x == 0)},
      {"step_nan", {intel_cpu}, {common_functions}, {"step"}, floats,
       ANY_RESULT_IF(xs.size() > 1 && std::isunordered(x, y))},
      {"normalize_nan", {pocl, nvidia, rusticl}, {geometric_functions}, {"normalize"}, floats,
       ANY_RESULT_IF(xs.size() == 1 && std::isnan(x))},
      {"normalize_extremes", {nvidia, intel_cpu}, {geometric_functions}, {"normalize"}, floats,
       ANY_RESULT_IF(xs.size() > 1 && is_extreme(xs, type))},
      {"normalize_infinite", {rusticl}, {geometric_functions}, {"normalize"}, {"float"},
       ANY_RESULT_IF(xs.size() > 1 && std::isinf(largest_size(xs)))},
      {"length_half", {intel_cpu}, {geometric_functions}, {"length", "distance", "normalize"}, {"half"},
       ANY_RESULT_IF(xs.size() == 1 && (std::signbit(x - y) || std::isinf(x)))},
      {"mad_sat_overflow", {nvidia, intel_cpu, rusticl}, {integer_functions}, {"mad_sat"}, {"long"},
       ANY_RESULT_IF(!type.contains(std::fma(x, y, z)))},
      {"mad_sat_product", {rusticl}, {integer_functions}, {"mad_sat"}, {"long"},
       ANY_RESULT_IF(x * y == 0 || std::abs(x * y) >= type.max())},
      {"mad_sat_vector", {intel_cpu}, {integer_functions}, {"mad_sat"}, {"int", "uint"},
       ANY_RESULT_IF(xs.size() > 1)},
      {"shuffle_long4", {intel_cpu}, {relational_functions}, {"shuffle("}, {"long", "ulong", "double"},
       ANY_RESULT_IF(xs.size() == 4 && y >= 0x1p32)},
      {"nan_to_long", {nvidia}, conversions, {"convert_long", "convert_ulong"}, {"float"}, of_nan},
      {"nan_to_uint", {intel_cpu}, conversions, {"convert_uint"}, {"half", "float"}, of_nan},
      {"float_nan_to_integer", {rusticl}, conversions, {"convert_"}, {"float"}, of_nan},
      {"double_nan_to_integer", {nvidia}, conversions, {"convert_"}, {"double"}, of_nan},
      {"work_group_all", {pocl}, {work_group_functions}, {"work_group_all"}, {"int"},
       ANY_RESULT_IF(right.value != 0)},
      {"work_group_all_bits", {intel_cpu}, {work_group_functions}, {"work_group_all"}, {"int"},
       of_truths_past_one},
      {"logical_xor", {intel_cpu}, {sub_group_arithmetic_functions},
       {"IF_ACTIVE(sub_group_non_uniform_reduce_logical_xor",
        "IF_ACTIVE(sub_group_non_uniform_scan_inclusive_logical_xor",
        "IF_ACTIVE(sub_group_non_uniform_scan_exclusive_logical_xor"}, {"int"}, of_truths_past_one},
      {"ballot_missing", {pocl}, {sub_group_exchange_functions},
       {"sub_group_ballot_", "sub_group_inverse_ballot", "IF_ACTIVE(sub_group_broadcast_first",
        "IF_ACTIVE(sub_group_non_uniform_broadcast"}, {}},
      {"half_missing", {intel_cpu}, {arithmetic_functions, geometric_functions, relational_functions},
       {"ldexp(x, y.s0)", "dot", "shuffle"}, {"half"}},
      // Last, since it ends the process.
      {"broadcast_half", {intel_cpu}, {work_group_functions}, {"work_group_broadcast"}, {"half"}}};
  // clang-format on
}

}  // namespace

const std::vector<KnownFault>& known_faults() {
  static const std::vector<KnownFault> faults = all_faults();
  return faults;
}

bool KnownFault::affects(const Function& function) const {
  return (types.empty() || std::ranges::contains(types, function.operands[0].type.name)) &&
         function.is_among(calls);
}

Functions excusing_known_faults(Functions functions, std::string_view platform_name,
                                const KnownFault* checked) {
  for (const KnownFault& fault : known_faults()) {
    if (&fault == checked || !std::ranges::contains(fault.platforms, platform_name)) continue;
    std::erase_if(functions, [&](const Function& each) { return !fault.excuse && fault.affects(each); });
    for (Function& function : functions) {
      if (!fault.affects(function)) continue;
      function.formula = [right = function.formula, excuse = fault.excuse](const Arguments& in) {
        return excuse(right(in), in);
      };
    }
  }
  return functions;
}

}  // namespace clgauge::builtin
