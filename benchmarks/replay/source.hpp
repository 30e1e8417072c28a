// OpenCL C with its #include lines replaced by their files. Left to the driver, includes would break on a
// path with spaces or a file from Windows, and neither our revision nor some drivers' caches would see them
// change.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/hash.hpp"

namespace clgauge::replay {

struct Source {
  std::string text;
  Hash content;  // of the files' texts, and not of their paths
  std::vector<std::filesystem::path> files;
};

// Looks for a header beside the file that includes it, then beside `file`, then in `folders`.
Source read_source(const std::filesystem::path& file, const std::vector<std::string>& folders);

}  // namespace clgauge::replay
