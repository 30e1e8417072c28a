#include "harness/steering.hpp"

#include <boost/algorithm/string.hpp>
#include <cerrno>
#include <cstring>
#include <set>

#include "harness/drivers.hpp"
#include "harness/errors.hpp"

namespace clgauge {

std::vector<Row> rows_named_in(const std::filesystem::path& file, const std::vector<Row>& rows) {
  std::ifstream lines(file);
  if (!lines) throw UsageError("cannot read {}: {}", file.string(), std::strerror(errno));
  std::map<std::string, const Row*> by_name;
  for (const Row& row : rows) by_name[row.name] = &row;

  std::vector<Row> named;
  std::set<std::string> seen;
  for (std::string name; std::getline(lines, name);) {
    boost::erase_first(name, "\xEF\xBB\xBF");  // a byte-order mark
    boost::trim(name);
    if (name.empty() || !seen.insert(name).second) continue;
    if (!by_name.contains(name)) {
      throw UsageError("{} names {:.200}, which is no row under these flags", file.string(), to_text(name));
    }
    named.push_back(*by_name.at(name));
  }
  if (named.empty()) throw UsageError("{} names no row", file.string());
  return named;
}

Progress::Progress(const std::filesystem::path& path) : path_(path) {
  if (!path.empty()) file_.open(path, std::ios::app);
}

void Progress::start(const DeviceInfo& device, const Json& context) {
  write({{"event", "start"}, {"driver_library", driver_library(device).string()}, {"context", context}});
}

void Progress::write(const Json& event) {
  if (path_.empty()) return;
  file_ << to_text(event) + "\n" << std::flush;
  if (!file_) throw UsageError("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace clgauge
