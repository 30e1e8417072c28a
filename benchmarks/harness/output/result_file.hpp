// The file of --benchmark_out, which is always whole: the old content, or the rows so far.
#pragma once

#include <filesystem>
#include <string_view>

namespace clgauge {

class ResultFile {
 public:
  // Throws UsageError if the path cannot be written, before any time is spent on measuring. Changes nothing
  // there.
  explicit ResultFile(const std::filesystem::path& path);

  // A pipe or a device can be written only once.
  [[nodiscard]] bool is_replaceable() const { return !draft_.empty(); }

  void write(std::string_view content) const;

 private:
  void write_to(const std::filesystem::path& path, std::string_view content, std::ios::openmode mode) const;

  std::filesystem::path path_, draft_;
};

}  // namespace clgauge
