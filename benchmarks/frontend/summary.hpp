// A device's headline figures, on one screen.
#pragma once

#include <cstddef>
#include <string>

#include "support/json.hpp"

namespace clgauge {

// What follows the heading: the figures of the entries that have a `headline`, and any entry that failed.
std::string summary(const Json& entries, std::size_t width);

}  // namespace clgauge
