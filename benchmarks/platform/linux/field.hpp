// Linux describes itself in files of keys and values.
#pragma once

#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <fstream>
#include <string>

namespace clgauge::os {

// The rest of the first line that starts with `key`.
inline std::string field(const std::filesystem::path& path, std::string_view key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) {
      return boost::trim_copy_if(line.substr(key.size()), boost::is_any_of(" \t\r:=\""));
    }
  }
  return "";
}

}  // namespace clgauge::os
