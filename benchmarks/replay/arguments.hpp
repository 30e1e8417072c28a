// The user's arguments, matched with the kernel's parameters and with each other.
#pragma once

#include <vector>

#include "replay/argument.hpp"
#include "replay/parameters.hpp"
#include "replay/settings.hpp"

namespace clgauge::replay {

// One for each parameter, and then one for each --memory. Throws UsageError, which lists the parameters where
// that helps.
std::vector<Argument> parse_arguments(const std::vector<Parameter>& parameters, const Settings& settings);

}  // namespace clgauge::replay
