// OpenCL C with its #include lines replaced by their files. Left to the driver, includes would break on a
// path with spaces or a file from Windows, and neither our revision nor some drivers' caches would see them
// change.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "replay/build_options.hpp"
#include "support/hash.hpp"

namespace clgauge::replay {

struct Source {
  std::string text;
  Hash content;  // of the files' texts, and not of their paths
  std::vector<std::filesystem::path> files;
};

// Texts that count as files beside the source, by their names.
using Texts = std::map<std::string, std::string>;

// Looks for a header beside the file that includes it, then beside `file`, then in the options' folders.
// `file` may itself be among the `texts`.
Source read_source(const std::filesystem::path& file, const BuildOptions& options, const Texts& texts = {});

}  // namespace clgauge::replay
