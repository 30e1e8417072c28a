// OpenCL's C++ bindings, configured once for the whole program.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
// The newer names are declared, but the bindings call only what 1.2 has. See later_calls.hpp.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_HPP_TARGET_OPENCL_VERSION 120
// 1.2 is what we need, but Debian 12's header does not compile with a minimum of 120.
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

#include <exception>
#include <string>

namespace clgauge {

// The message of any exception; for an OpenCL error, the call, the code's meaning and any compiler log.
std::string describe(const std::exception& error);

// Waits for the queue in two ways, since the driver may be failing, and throws nothing.
void drain(const cl::CommandQueue& queue);

// For the calls that the bindings do not wrap.
inline void check_status(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw cl::Error(status, call);
}

}  // namespace clgauge
