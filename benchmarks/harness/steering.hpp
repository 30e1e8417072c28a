// How a recorder steers this process: the rows it asks for, and the progress it follows.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "harness/output/json.hpp"
#include "harness/rows.hpp"

namespace clgauge {

// In the file's order. Throws UsageError for a name that is not among `rows`.
std::vector<Row> rows_named_in(const std::filesystem::path& file, const std::vector<Row>& rows);

class Progress {
 public:
  // With an empty path it writes nothing.
  explicit Progress(const std::filesystem::path& path);

  void start(const DeviceInfo& device, const Json& context);
  void begin(const std::string& row) { write({{"event", "begin"}, {"row", row}}); }
  void end(const std::string& row) { write({{"event", "end"}, {"row", row}}); }

 private:
  void write(const Json& event);

  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace clgauge
