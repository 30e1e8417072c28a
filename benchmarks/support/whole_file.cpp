#include "support/whole_file.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

#include "support/errors.hpp"

namespace clgauge {
namespace fs = std::filesystem;

void write_now(std::FILE* standard_output, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), standard_output) != text.size() ||
      std::fflush(standard_output) != 0) {
    throw UsageError("cannot write to standard output: {}", std::strerror(errno));
  }
}

WholeFile::WholeFile(const fs::path& path) : path_(path) {
  if (fs::is_directory(path)) throw UsageError("cannot write {}: it is a folder", path.string());
  if (fs::is_other(path)) return;

  path_ = fs::weakly_canonical(path);  // a link stays a link
  draft_ = path_.parent_path() / fmt::format(".clgauge-{:08x}.tmp", std::random_device()());
  if (fs::exists(path_)) write_to(path_, "", std::ios::app);  // renaming would ignore that it is read-only
  write_to(draft_, "", std::ios::trunc);
  fs::remove(draft_);
}

void WholeFile::write(std::string_view content) const {
  write_to(is_replaceable() ? draft_ : path_, content, std::ios::trunc);
  if (!is_replaceable()) return;
  if (fs::exists(path_)) fs::permissions(draft_, fs::status(path_).permissions());
  fs::rename(draft_, path_);
}

void WholeFile::write_to(const fs::path& path, std::string_view content, std::ios::openmode mode) const {
  std::ofstream file(path, std::ios::binary | mode);
  file << content;
  file.close();
  if (file) return;
  const std::string reason = std::strerror(errno);
  std::error_code ignored;
  fs::remove(draft_, ignored);
  throw UsageError("cannot write {}: {}", path_.string(), reason);
}

}  // namespace clgauge
