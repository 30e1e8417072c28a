// Event timestamps, and whether the host's clock bears them out.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "opencl/device.hpp"

namespace clgauge {

struct Stamps {
  cl_profiling_info from = CL_PROFILING_COMMAND_START, to = CL_PROFILING_COMMAND_END;
};

// From a stamp of the first event to one of the last. Throws Failure if any run backwards.
double span_ns(std::span<const cl::Event> events, Stamps stamps = {});

// The same commands on both clocks. The wall clock also holds their submission and the wait.
struct BothClocks {
  double device_ns = 0, wall_ns = 0;

  [[nodiscard]] std::string disagreement() const;
};

// Holds the device's clock against the host's, over a kernel so long that launching it hardly counts.
class DeviceClock {
 public:
  explicit DeviceClock(const Device& device);

  // Why the timestamps cannot be used, if they cannot.
  [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }

  // A looser test for a row's own commands, whose cost on the host is not known.
  [[nodiscard]] bool accounts_for(std::span<const cl::Event> events, double wall_ns) const;

  // For every single trial.
  [[nodiscard]] bool is_far_too_long(const BothClocks& trial) const;

 private:
  [[nodiscard]] bool agrees(const BothClocks& long_kernel) const;

  double resolution_ns_, roundtrip_ns_ = 0;
  std::optional<std::string> fault_;
};

}  // namespace clgauge
