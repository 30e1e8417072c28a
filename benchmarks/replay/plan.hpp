// Everything that the rows of one kernel need, checked against the device before any of them runs.
#pragma once

#include <string>
#include <vector>

#include "replay/arguments.hpp"
#include "replay/code.hpp"
#include "replay/settings.hpp"

namespace clgauge::replay {

struct Tolerance {
  double relative = 0, absolute = 0;
};

struct Plan {
  // Builds the code once. Throws UsageError.
  Plan(const Settings& settings, const DeviceInfo& device);

  [[nodiscard]] bool has_expected_output() const;

  // All that decides what the rows measure.
  [[nodiscard]] std::vector<std::string> identity() const;

  // The code, its includes and the data.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  Code code;
  std::string name, label;
  std::vector<Argument> arguments;
  std::vector<std::size_t> global, local;  // `local` is empty if left to the driver
  Tolerance tolerance;
};

// For a value or local memory.
void set_argument(cl::Kernel& kernel, cl_uint index, const Argument& argument);

}  // namespace clgauge::replay
