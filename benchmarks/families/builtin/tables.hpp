// Every function that is checked, but for the atomics. The error bounds are those of the OpenCL C
// specification.
#pragma once

#include "families/builtin/function.hpp"
#include "families/builtin/target.hpp"

namespace clgauge::builtin {

// The functions that this device has on its types of this many bits. A table may be empty, or throw
// Unsupported.
using Table = Functions(const Target& target, int bits);

// math.cpp
Table arithmetic_functions, exponential_functions, trigonometric_functions, common_functions;
Table half_functions, native_functions;

// geometric.cpp
Table geometric_functions;

// integer.cpp
Table integer_functions, later_integer_functions;

// relational.cpp
Table relational_functions;

// conversion.cpp
Table conversion_functions, half_storage_functions;

// collective.cpp
Table work_group_functions, sub_group_functions, sub_group_extension_functions;

}  // namespace clgauge::builtin
