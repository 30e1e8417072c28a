// The results so far, on standard output and in the result file, each in its format.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "frontend/entries.hpp"
#include "frontend/options.hpp"
#include "frontend/table.hpp"
#include "support/whole_file.hpp"

namespace clgauge {

class Results {
 public:
  Results(const Options& options, Json context);

  // All entries of one row. `peaks` may have risen since earlier rows, whose shares then follow.
  void add(const std::vector<Entry>& row, const std::map<std::string, Peak>& peaks);
  void finish() const;

 private:
  [[nodiscard]] Json listed(std::size_t first, bool aggregates_only) const;
  [[nodiscard]] std::string whole_table(const Json& entries) const;
  [[nodiscard]] std::string ending(const Table& table, std::size_t width) const;
  [[nodiscard]] std::string document(Format format, bool aggregates_only) const;

  const Options& options_;
  Json context_;
  std::vector<Entry> entries_;
  std::map<std::string, Peak> peaks_;
  std::optional<WholeFile> file_;
  Table console_;
  bool displays_aggregates_only_;
};

}  // namespace clgauge
