#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace clgauge {

using Json = nlohmann::ordered_json;

// Strict JSON, even if a driver's name or log is no valid UTF-8.
inline std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clgauge
