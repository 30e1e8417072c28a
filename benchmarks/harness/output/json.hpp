#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace clgauge {

using Json = nlohmann::ordered_json;

// Strict JSON, even if a driver's name or log is no valid UTF-8.
inline std::string to_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clgauge
