// A compiler's options, taken apart as far as reading a source needs.
#pragma once

#include <string>
#include <vector>

namespace clgauge::replay {

struct BuildOptions {
  // Throws UsageError.
  explicit BuildOptions(const std::string& text);

  std::vector<std::string> include_folders;  // of each -I
  std::string others;                        // all but those
  std::vector<std::string> definitions;      // of each -D, as they would follow #define
};

}  // namespace clgauge::replay
