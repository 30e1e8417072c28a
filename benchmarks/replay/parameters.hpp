// A kernel's parameters, as far as they are known.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "opencl/opencl.hpp"

namespace clgauge::replay {

enum class Passing { value, buffer, local, image, sampler };

struct Parameter {
  [[nodiscard]] std::string declaration() const;

  std::string name;                // may be empty
  std::string type;                // for a pointer, what it points to
  std::optional<Passing> passing;  // a driver need not describe a binary's parameters
};

std::vector<Parameter> parameters_from_driver(const cl::Kernel& kernel);

}  // namespace clgauge::replay
