#include "replay/parameters.hpp"

#include <fmt/format.h>

namespace clgauge::replay {

std::string Parameter::declaration() const {
  if (!passing) return "not described by the driver";
  const std::string suffix = name.empty() ? "" : " " + name;
  if (passing != Passing::buffer && passing != Passing::local) return type + suffix;
  return fmt::format("{} {}*{}", passing == Passing::local ? "local" : "global", type, suffix);
}

std::vector<Parameter> parameters_from_driver(const cl::Kernel& kernel) {
  std::vector<Parameter> parameters(kernel.getInfo<CL_KERNEL_NUM_ARGS>());
  try {
    for (cl_uint i = 0; i < parameters.size(); ++i) {
      const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(i);
      const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i);
      parameters[i] = {kernel.getArgInfo<CL_KERNEL_ARG_NAME>(i), type.substr(0, type.find('*')),
                       Passing::buffer};
      if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) parameters[i].passing = Passing::value;
      if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) parameters[i].passing = Passing::local;
      if (type == "sampler_t") parameters[i].passing = Passing::sampler;
      const bool has_access =
          kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(i) != CL_KERNEL_ARG_ACCESS_NONE;
      if (has_access && type.contains("image")) parameters[i].passing = Passing::image;
    }
  } catch (const cl::Error& error) {
    if (error.err() != CL_KERNEL_ARG_INFO_NOT_AVAILABLE) throw;
  }
  return parameters;
}

}  // namespace clgauge::replay
