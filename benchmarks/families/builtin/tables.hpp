// Every function that is checked, but for the atomics. The error bounds are those of the OpenCL C
// specification.
#pragma once

#include "families/builtin/function.hpp"
#include "families/builtin/target.hpp"

namespace clgauge::builtin {

// The functions that this device has on its types of this many bits. There may be none.
using Table = Functions(const Target& target, int bits);

// math.cpp
Table arithmetic_functions, exponential_functions, trigonometric_functions, common_functions;
Table half_functions, native_functions, relaxed_functions;

// geometric.cpp
Table geometric_functions;

// integer.cpp
Table integer_functions, later_integer_functions;

// relational.cpp
Table relational_functions;

// conversion.cpp
Table conversion_functions, rounding_functions, half_storage_functions;

// everyday.cpp
Table everyday_functions;

// collective.cpp
Table work_group_functions, sub_group_functions, sub_group_exchange_functions, sub_group_arithmetic_functions;

inline std::string build_options_for(Table* table, const Target& target) {
  if (table == relaxed_functions) return target.build_options(true) + " -cl-fast-relaxed-math";
  return target.build_options(table == later_integer_functions || table == work_group_functions ||
                              table == sub_group_functions || table == sub_group_exchange_functions ||
                              table == sub_group_arithmetic_functions);
}

}  // namespace clgauge::builtin
