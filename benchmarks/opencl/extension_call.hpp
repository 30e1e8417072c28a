// A function of an extension, which only its driver can look up.
#pragma once

#include "opencl/device_info.hpp"
#include "opencl/later_calls.hpp"
#include "support/errors.hpp"

namespace clgauge {

template <typename Signature>
class ExtensionCall;

// With its signature spelled out by the user, since the headers of one system and another differ in what they
// have.
template <typename Result, typename... Parameters>
class ExtensionCall<Result(Parameters...)> {
 public:
  // Throws Unsupported if the device lacks the extension.
  ExtensionCall(const DeviceInfo& device, const char* extension, const char* name) : name_(name) {
    device.require(extension);
    require_passage(name);
    const cl::Platform platform(device.handle.getInfo<CL_DEVICE_PLATFORM>());
    function_ =
        reinterpret_cast<decltype(function_)>(clGetExtensionFunctionAddressForPlatform(platform(), name));
    if (function_ == nullptr) throw Failure("the driver lists {}, but lacks {}", extension, name);
  }

  // For a function that returns its status.
  void operator()(Parameters... arguments) const { check_status(unchecked(arguments...), name_); }

  // For one that returns an object, and has its status as the last parameter.
  template <typename... Arguments>
  [[nodiscard]] Result create(Arguments... arguments) const {
    cl_int status = CL_SUCCESS;
    const Result object = function_(arguments..., &status);
    check_status(status, name_);
    return object;
  }

  Result unchecked(Parameters... arguments) const { return function_(arguments...); }

 private:
  const char* name_;
  Result(CL_API_CALL* function_)(Parameters...);
};

}  // namespace clgauge
