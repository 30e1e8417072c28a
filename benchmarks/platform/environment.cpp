// The part of os.hpp that is the same on every system.
#include <cstdlib>

#include "platform/os.hpp"

namespace clgauge::os {

std::string environment(const char* name, const std::string& fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace clgauge::os
