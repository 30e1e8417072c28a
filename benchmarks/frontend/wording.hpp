// What the table and the summary say alike.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/json.hpp"

namespace clgauge {

// Whole lines of at most this width, with nothing that could steer a terminal.
std::string wrapped(const std::string& text, std::size_t width, std::size_t indent = 0);

// The device and its driver.
std::string heading(const Json& context, std::size_t width);

// Such as "4.39 TB/s" or "176 ns/load". Empty if the entry has only a time.
std::string rate_of(const Json& entry);

// The words without which the entry's figures could mislead.
std::vector<std::string> qualifiers(const Json& entry);

}  // namespace clgauge
