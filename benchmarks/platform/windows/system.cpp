#include "platform/windows/system.hpp"

#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <system_error>

namespace clgauge::os {

std::string registry_text(HKEY key, const char* subkey, const char* name) {
  std::array<char, 4096> text{};
  DWORD size = text.size();
  const DWORD types = RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ;
  if (RegGetValueA(key, subkey, name, types, nullptr, text.data(), &size) != ERROR_SUCCESS) return "";
  return boost::trim_copy(std::string(text.data()));
}

std::string last_error() { return std::system_category().message(static_cast<int>(GetLastError())); }

}  // namespace clgauge::os
