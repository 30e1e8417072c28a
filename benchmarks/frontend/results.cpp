#include "frontend/results.hpp"

#include <fmt/format.h>

#include <set>

#include "frontend/documents.hpp"
#include "frontend/summary.hpp"
#include "frontend/wording.hpp"
#include "platform/os.hpp"

namespace clgauge {
namespace {

constexpr std::size_t default_width = 80;

std::size_t console_width() { return os::terminal_width(stdout).value_or(default_width); }

bool is_colored(const std::string& choice) {
  static const std::set<std::string> refusals = {"false", "no", "off", "0"};
  if (choice == "auto") return os::terminal_width(stdout) && std::getenv("NO_COLOR") == nullptr;
  return !refusals.contains(choice);
}

}  // namespace

Results::Results(const Options& options, Json context)
    : options_(options),
      context_(std::move(context)),
      console_(context_, options.repetitions > 1, console_width(), is_colored(options.color)),
      displays_aggregates_only_(options.display_aggregates_only || options.report_aggregates_only) {
  if (!options.out.empty()) file_.emplace(options.out);
  if (options.format == Format::console) {
    write_now(stdout, heading(context_, console_width()));
  } else {
    fmt::print(stderr, "{}", heading(context_, default_width));
  }
}

void Results::add(const std::vector<Entry>& row, const std::map<std::string, Peak>& peaks) {
  peaks_ = peaks;
  console_.set_peaks(peaks);
  entries_.append_range(row);
  for (const auto& [resource, peak] : peaks) {
    context_["clgauge.peak." + resource] = peak.rate;
    for (Entry& entry : entries_) {
      if (entry.limited_rate != 0 && entry.fields["limit"] == resource) {
        entry.fields["share_of_peak"] = entry.limited_rate / peak.rate;
      }
    }
  }
  if (file_ && file_->is_replaceable())
    file_->write(document(options_.out_format, options_.report_aggregates_only));
  if (options_.format != Format::console || options_.summary_only) return;
  for (const Json& entry : listed(entries_.size() - row.size(), displays_aggregates_only_))
    write_now(stdout, console_.lines(entry));
}

void Results::finish() const {
  write_now(stdout, options_.format == Format::console
                        ? ending(console_, console_width())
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

std::string Results::whole_table(const Json& entries) const {
  Table table(context_, options_.repetitions > 1, default_width, false);
  table.set_peaks(peaks_);
  std::string text = heading(context_, default_width);
  for (const Json& entry : options_.summary_only ? Json::array() : entries) text += table.lines(entry);
  return text + ending(table, default_width);
}

std::string Results::ending(const Table& table, std::size_t width) const {
  std::string figures = summary(listed(0, /*aggregates_only=*/true), width);
  if (options_.summary_only) return figures;
  const bool is_whole_run = !options_.names_rows() && options_.kernels.files.empty();
  if (!is_whole_run) return table.footer();
  return fmt::format("{}\n{}{}", table.footer(), heading(context_, width), figures);
}

std::string Results::document(Format format, bool aggregates_only) const {
  const Json entries = listed(0, aggregates_only);
  if (format == Format::csv) return csv_document(entries);
  return format == Format::console ? whole_table(entries) : json_document(context_, entries);
}

}  // namespace clgauge
