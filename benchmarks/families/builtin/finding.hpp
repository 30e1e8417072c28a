// The verdict on what a device made of one function.
#pragma once

#include <string>

namespace clgauge::builtin {

// Each is empty, or names a call and its input.
struct Finding {
  std::string fault = {};
  std::string doubt = {};  // a result that is far off, although the specification sets it no bound
};

}  // namespace clgauge::builtin
