#include "opencl/opencl.hpp"

#include <fmt/format.h>

#include <boost/compute/exception/opencl_error.hpp>
#include <boost/compute/exception/program_build_failure.hpp>

namespace clgauge {

void drain(const cl::CommandQueue& queue) {
  cl::Event marker;
  if (clEnqueueMarkerWithWaitList(queue(), 0, nullptr, &marker()) == CL_SUCCESS)
    clWaitForEvents(1, &marker());
  clFinish(queue());
}

std::string describe(const std::exception& error) {
  if (const auto* build = dynamic_cast<const boost::compute::program_build_failure*>(&error))
    return fmt::format("Boost.Compute: {}\n{}", build->what(), build->build_log());
  const auto* call = dynamic_cast<const cl::Error*>(&error);
  if (call == nullptr) return error.what();
  std::string text = fmt::format("{} returned {} ({})", call->what(), call->err(),
                                 boost::compute::opencl_error::to_string(call->err()));
  if (const auto* build = dynamic_cast<const cl::BuildError*>(call)) {
    for (const auto& [device, log] : build->getBuildLog()) text += "\n" + log;
  }
  return text;
}

}  // namespace clgauge
