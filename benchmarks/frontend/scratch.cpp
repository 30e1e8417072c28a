#include "frontend/scratch.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

#include "support/errors.hpp"

namespace clgauge {
namespace fs = std::filesystem;

// It tries to write: free blocks say nothing of inodes or quotas, and what failed has deleted its files.
void refuse_if_full(const Options& options) {
  if (options.has_lifeline) return;
  const bool is_temporary = options.kernel_cache.empty();
  const fs::path folder = is_temporary ? fs::temp_directory_path() : options.kernel_cache;

  // More than a compiler writes for one program.
  constexpr std::size_t file_count = 32;
  const std::string content(std::size_t{1} << 17, '\0');
  std::vector<fs::path> files;
  std::string fault;
  for (std::random_device random; files.size() < file_count && fault.empty();) {
    std::ofstream file(files.emplace_back(folder / fmt::format("clgauge-{:08x}{:08x}", random(), random())));
    if (!(file << content << std::flush)) fault = std::strerror(errno);
  }
  std::error_code ignored;
  for (const fs::path& file : files) fs::remove(file, ignored);
  if (fault.empty()) return;
  throw UsageError("cannot write in {}: {}; make room there, or set {} to another folder", folder.string(),
                   fault, is_temporary ? "TMPDIR" : "--kernel_cache");
}

}  // namespace clgauge
