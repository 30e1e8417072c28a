// The functions that programs most often call on vectors, picked from the other tables.
#include "families/builtin/tables.hpp"

namespace clgauge::builtin {

Functions everyday_functions(const Target& target, int bits) {
  Functions functions;
  const auto pick = [&](const Functions& table, const std::vector<std::string_view>& calls) {
    for (const Function& function : table) {
      if (function.is_among(calls)) functions.push_back(function);
    }
  };
  pick(arithmetic_functions(target, bits), {"x / y", "fma(", "sqrt", "floor", "fmax(x, y.s0)", "fract"});
  pick(exponential_functions(target, bits), {"exp(", "log("});
  pick(common_functions(target, bits), {"clamp(x, y.s0", "mix(x, y, z.s0)"});
  pick(integer_functions(target, bits), {"(x << 1)", "mul_hi", "rotate(x, (V)7)"});
  pick(relational_functions(target, bits), {"x < y", "isnan", "any", "all", "select", "shuffle("});
  pick(conversion_functions(target, bits), {"convert_float$(", "convert_int$(", "convert_uchar$_sat"});
  pick(conversion_functions(target, 8), {"convert_float$("});
  return functions;
}

}  // namespace clgauge::builtin
