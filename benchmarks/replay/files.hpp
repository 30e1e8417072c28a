// Reading the user's files, however they were saved.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace clgauge::replay {

// For code and workload files, and for a source with all that it includes.
constexpr std::uint64_t max_code_bytes = 64 << 20;

// Throws UsageError if the file cannot be read or is larger than `limit`.
std::string read_file(const std::filesystem::path& path, std::uint64_t limit = max_code_bytes);

// UTF-8 with Unix line ends, from UTF-8 or UTF-16 with any line ends.
std::string as_text(std::string bytes);

// A path that a file in `folder` names, perhaps with Windows's backslashes.
std::filesystem::path path_from(const std::filesystem::path& folder, std::string name);

}  // namespace clgauge::replay
