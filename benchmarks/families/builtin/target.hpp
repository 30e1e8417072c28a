// The OpenCL C that a device speaks: its version, profile, types and options.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "families/builtin/number.hpp"

namespace clgauge {
struct DeviceInfo;
}

namespace clgauge::builtin {

struct Target {
  std::string newest_language = "CL1.2";  // as -cl-std takes it
  bool is_embedded = false;
  bool has_long = true;
  std::set<std::string> options = {};  // extensions, and features such as __opencl_c_subgroups
  std::map<int, Type> floats = {};     // by their bits

  [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
  [[nodiscard]] bool has_opencl_c_2() const { return newest_language != "CL1.2"; }

  // Without the newest language, functions are checked in the one that a program gets by default.
  [[nodiscard]] std::string build_options(bool needs_newest_language) const;

  // The types of this size that the device has, which may be none.
  [[nodiscard]] std::vector<Type> integers(int bits) const;
  [[nodiscard]] std::vector<Type> numbers(int bits) const;
};

// Throws Unsupported if the host cannot work out answers precisely enough.
Target target_of(const DeviceInfo& device);

}  // namespace clgauge::builtin
