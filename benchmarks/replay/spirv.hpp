// What we read from a SPIR-V module ourselves: drivers do not describe its parameters, and end the process on
// one that is cut short or meant for Vulkan.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "replay/parameters.hpp"

namespace clgauge::replay {

inline bool is_spirv(std::string_view bytes) { return bytes.starts_with("\x03\x02\x23\x07"); }

// By each kernel's name.
using Signatures = std::map<std::string, std::vector<Parameter>>;

// Throws UsageError, naming `file`, unless the module is whole and for OpenCL.
Signatures read_signatures(std::string_view module, const std::string& file);

}  // namespace clgauge::replay
