// Results for programs, as Google Benchmark writes them.
#pragma once

#include <string>

#include "support/json.hpp"

namespace clgauge {

// One field to a line.
std::string json_document(const Json& context, const Json& entries);

// Google Benchmark's columns, then every other field that fits a cell.
std::string csv_document(const Json& entries);

}  // namespace clgauge
