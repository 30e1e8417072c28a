// The operators of generated kernels: how each is written, what it gives, and where it is defined.
#pragma once

#include <stdexcept>
#include <string_view>

#include "families/compiler/tree.hpp"

namespace clgauge::compiler {

// The kernel does something for which OpenCL C promises no single answer.
struct Undefined : std::logic_error {
  using std::logic_error::logic_error;
};

struct Operator {
  enum class Form { infix, call, test };  // a test gives 1 for true, or -1 in a vector

  std::string_view name;
  Form form;

  // On one lane of two operands of this type. The caller wraps the result. Throws Undefined.
  Bits (*apply)(Bits a, Bits b, Type type);
};

const Operator& operator_named(std::string_view name);

}  // namespace clgauge::compiler
