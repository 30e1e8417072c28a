// Everything that the rows of one kernel need, checked before any of them runs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "replay/arguments.hpp"
#include "replay/code.hpp"
#include "replay/difference.hpp"
#include "replay/settings.hpp"

namespace clgauge::replay {

using Range = std::vector<std::size_t>;

std::string shown(const Range& range);

// As a double, which cannot overflow.
double items_in(const Range& range);

struct Plan {
  // Throws UsageError.
  Plan(const Settings& settings, const DeviceInfo& device);

  // Whether a check shows that the kernel has run.
  [[nodiscard]] bool has_telling_output() const;

  // All that decides what the rows measure.
  [[nodiscard]] std::vector<std::string> identity() const;

  // The code, its includes and the data.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  std::shared_ptr<const Code> code;
  std::string name, label;
  std::vector<Argument> arguments;  // for the parameters, and then the memory that they share
  std::size_t parameter_count;
  Range global, local, offset;  // `local` is empty if left to the driver
  Leeway leeway;
  std::string captured_on;    // the device and driver, if a program ran it there
  double device_share;        // of that program's time on the device
  std::string build_failure;  // with the log. If there is one, the plan has no arguments
  bool reports_footprint = false;

 private:
  // Builds the code, and holds the settings against it.
  void inspect(const Settings& settings, const DeviceInfo& device);

  // A capture has run as it is, and has too many kernels to build them all before the first row.
  void trust(const Settings& settings);
};

// For a value or local memory.
void set_argument(cl::Kernel& kernel, cl_uint index, const Argument& argument);

}  // namespace clgauge::replay
