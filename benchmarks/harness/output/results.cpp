#include "harness/output/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <cerrno>
#include <cstring>
#include <set>

#include "harness/errors.hpp"
#include "harness/os.hpp"

namespace clgauge {
namespace {

constexpr std::size_t default_width = 80;

std::size_t console_width() { return os::terminal_width(stdout).value_or(default_width); }

bool is_colored(const std::string& choice) {
  static const std::set<std::string> refusals = {"false", "no", "off", "0"};
  if (choice == "auto") return os::terminal_width(stdout) && std::getenv("NO_COLOR") == nullptr;
  return !refusals.contains(choice);
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw UsageError("cannot write to standard output: {}", std::strerror(errno));
  }
}

std::string csv_cell(const Json& value) {
  if (!value.is_string()) return value.dump();
  std::string text = value;
  if (text.find_first_of("=+-@\t\r") == 0)
    text.insert(text.begin(), '\'');  // a spreadsheet would run it as a formula
  return fmt::format("\"{}\"", boost::replace_all_copy(text, "\"", "\"\""));
}

// Google Benchmark's columns, then every other field.
std::string csv(const Json& entries) {
  std::vector<std::string> columns = {"name",           "iterations",       "real_time",        "cpu_time",
                                      "time_unit",      "bytes_per_second", "items_per_second", "label",
                                      "error_occurred", "error_message"};
  for (const Json& entry : entries) {
    for (const auto& field : entry.items()) {
      if (std::count(columns.begin(), columns.end(), field.key()) == 0) columns.push_back(field.key());
    }
  }
  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  for (const Json& entry : entries) {
    for (const auto& column : columns) text += (entry.contains(column) ? csv_cell(entry[column]) : "") + ",";
    text.back() = '\n';
  }
  return text;
}

std::string whole_table(const Json& context, const Json& entries, bool has_aggregates) {
  Table table(context, has_aggregates, default_width, false);
  std::string text = heading(context, default_width) + table.header();
  for (const Json& entry : entries) text += table.line(entry);
  return text;
}

}  // namespace

Results::Results(const Options& options, Json context)
    : options_(options),
      context_(std::move(context)),
      console_(context_, options.repetitions > 1, console_width(), is_colored(options.color)),
      displays_aggregates_only_(options.display_aggregates_only || options.report_aggregates_only) {
  if (!options.out.empty()) file_.emplace(options.out);
  if (options.format == Format::console) {
    print(heading(context_, console_width()) + console_.header());
  } else {
    fmt::print(stderr, "{}", heading(context_, default_width));
  }
}

void Results::add(const std::vector<Entry>& row, const std::map<std::string, double>& peaks) {
  entries_.insert(entries_.end(), row.begin(), row.end());
  for (const auto& [resource, peak] : peaks) {
    context_["clgauge.peak." + resource] = peak;
    for (Entry& entry : entries_) {
      if (entry.limited_rate != 0 && entry.fields["limit"] == resource) {
        entry.fields["share_of_peak"] = entry.limited_rate / peak;
      }
    }
  }
  if (file_ && file_->is_replaceable())
    file_->write(document(options_.out_format, options_.report_aggregates_only));
  if (options_.format != Format::console) return;
  for (const Json& entry : listed(entries_.size() - row.size(), displays_aggregates_only_))
    print(console_.line(entry));
}

void Results::finish() const {
  print(options_.format == Format::console ? console_.footer()
                                           : document(options_.format, displays_aggregates_only_));
  if (file_ && !file_->is_replaceable())
    file_->write(document(options_.out_format, options_.report_aggregates_only));
}

Json Results::listed(std::size_t first, bool aggregates_only) const {
  Json list = Json::array();
  for (const Entry& entry : std::span(entries_).subspan(first)) {
    const bool has_aggregates = options_.repetitions > 1 && entry.fields.contains("median_ns");
    if (!aggregates_only || !has_aggregates || entry.is_aggregate()) list.push_back(entry.fields);
  }
  return list;
}

std::string Results::document(Format format, bool aggregates_only) const {
  Json entries = listed(0, aggregates_only);
  if (format == Format::csv) return csv(entries);
  if (format == Format::console) return whole_table(context_, entries, options_.repetitions > 1);
  return to_text({{"context", context_}, {"benchmarks", std::move(entries)}}, 2) + "\n";
}

}  // namespace clgauge
