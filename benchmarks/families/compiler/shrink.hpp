// Making a failing kernel small enough to read.
#pragma once

#include <functional>

#include "families/compiler/tree.hpp"

namespace clgauge::compiler {

// Gives the smallest kernel found that `still_fails`, which is asked only about kernels with a defined
// answer, and never twice about one. It stops when no cut is left, or once `has_time` says no.
Kernel shrink(Kernel failing, const std::function<bool(const Kernel&)>& still_fails,
              const std::function<bool()>& has_time);

}  // namespace clgauge::compiler
