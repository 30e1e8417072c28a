// An OpenCL object that the layer made for itself.
#pragma once

#include <memory>

#include "layer/capture/refusal.hpp"

namespace clgauge::layer::capture {

template <auto Release, class Object>
std::shared_ptr<Object> owned(Object* handle) {
  return {handle, real.*Release};
}

// Calls `Create` with a last argument for the status. Throws Refusal.
template <auto Create, auto Release>
auto make(const char* call, auto... arguments) {
  cl_int status = CL_SUCCESS;
  auto* const handle = (real.*Create)(arguments..., &status);
  require(status, call);
  return owned<Release>(handle);
}

}  // namespace clgauge::layer::capture
