// Calls that came after OpenCL 1.2. They are looked up at run time, so that bench starts with any loader.
#pragma once

#include "opencl/opencl.hpp"
#include "platform/loader.hpp"
#include "platform/os.hpp"
#include "support/errors.hpp"

namespace clgauge {

inline void require_passage(const char* call) {
  if (const char* obstacle = os::obstacle_to(call)) throw Unsupported("{}", obstacle);
}

template <typename Function>
Function* later_call(const char* name) {
  require_passage(name);
  void* address = os::loaded_symbol(name);
  if (address == nullptr) throw Unsupported("the OpenCL loader lacks {}", name);
  return reinterpret_cast<Function*>(address);
}

}  // namespace clgauge

#define LATER_CALL(name) ::clgauge::later_call<decltype(::name)>(#name)
