// Output that is never half written, and never fails unnoticed.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace clgauge {

// Writes and flushes. Throws UsageError.
void write_now(std::FILE* standard_output, std::string_view text);

// A file that holds either its old content or its new.
class WholeFile {
 public:
  // Throws UsageError if the path cannot be written, before any time is spent on measuring. Changes nothing
  // there.
  explicit WholeFile(const std::filesystem::path& path);

  // A pipe or a device can be written only once.
  [[nodiscard]] bool is_replaceable() const { return !draft_.empty(); }

  void write(std::string_view content) const;

 private:
  void write_to(const std::filesystem::path& path, std::string_view content, std::ios::openmode mode) const;

  std::filesystem::path path_, draft_;
};

}  // namespace clgauge
