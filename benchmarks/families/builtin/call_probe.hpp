// The functions of a table as cases of a kernel.
#pragma once

#include "families/builtin/inputs.hpp"
#include "families/builtin/probe.hpp"

namespace clgauge::builtin {

constexpr const char* calls_file = "builtin_calls.cl";

// One for each function that has any of these widths.
Probes call_probes(const Device& device, const Functions& functions, Flavour flavour,
                   const std::vector<unsigned>& widths);

}  // namespace clgauge::builtin
