// How a right driver's output may differ, going by the words that a kernel's code can reach.
#pragma once

#include <set>
#include <string_view>

#include "replay/difference.hpp"

namespace clgauge::layer::capture {

// Only the language's own words count. A variable named half_size must not excuse a wrong integer.
void allow_for(const std::set<std::string_view>& words, replay::Leeway& leeway);

}  // namespace clgauge::layer::capture
