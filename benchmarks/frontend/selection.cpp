#include "frontend/selection.hpp"

#include <boost/algorithm/string.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "frontend/headlines.hpp"
#include "frontend/library.hpp"
#include "support/errors.hpp"
#include "support/json.hpp"

namespace clgauge {
namespace {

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

// These fail on drivers that people live with, so a filter such as `wall` must not bring them in by chance.
void drop_unasked_known_faults(std::vector<Row>& rows, const Options& options) {
  constexpr std::string_view family = "known_fault";
  const auto is_of_family = [&](const Row& row) { return row.family->name() == family; };
  const bool are_asked_for = options.sweep.full || !options.rows_file.empty() ||
                             options.filter.contains(family) || std::ranges::all_of(rows, is_of_family);
  if (!are_asked_for) std::erase_if(rows, is_of_family);
}

}  // namespace

std::vector<Row> selected_rows(const std::deque<Family>& families, const Options& options) {
  Sweep sweep = options.sweep;
  sweep.with_spares = sweep.full || options.names_rows();
  std::vector<Row> all = expand(families, sweep);
  if (options.summary_only) {
    std::erase_if(all, [&](const Row& row) {
      const auto headline = headline_of(row);
      return !headline || !(headline->is_quick || sweep.with_spares || row.has_users_size);
    });
  }
  std::vector<Row> rows =
      filtered(options.rows_file.empty() ? all : rows_named_in(options.rows_file, all), options);
  drop_unasked_known_faults(rows, options);
  return rows;
}

}  // namespace clgauge
