#include "frontend/table.hpp"

#include <fmt/color.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "frontend/wording.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace clgauge {
namespace {

// With the space before each.
constexpr std::size_t time_width = 9, rate_width = 15, trials_width = 9, notes_width = 22;

std::string family_of(const std::string& name) { return name.substr(0, name.find('/')); }

std::string time_of(const Json& entry, const char* counter) {
  const double value = entry[counter];
  return entry.value("aggregate_unit", "") == "percentage" ? fmt::format("{:.2f}%", 100 * value)
                                                           : format_time(value);
}

}  // namespace

Table::Table(const Json& context, bool has_aggregates, std::size_t width, bool colored)
    : width_(std::max<std::size_t>(width, 40)), rows_(context["clgauge.rows"].size()), colored_(colored) {
  // Past this, the few longest names push their own figures aside.
  const std::size_t widest = width_ - time_width - rate_width - std::size("  Notes");
  for (const std::string name : context["clgauge.rows"]) {
    const std::size_t needed = name.size() + (has_aggregates ? std::string_view("_stddev").size() : 0);
    std::size_t& name_width = name_widths_[family_of(name)];
    name_width = std::min(std::max(name_width, needed), widest);
  }
}

// Each family has columns of its own, so that another's long names leave room for its notes.
std::string Table::header_for(const std::string& name) {
  if (family_of(name) == family_) return "";
  family_ = family_of(name);
  name_width_ = name_widths_.at(family_);
  const std::string titles = columns({"Row", "Median", "Best", "Trials", "Rate"}) + "  Notes";
  return fmt::format("\n{}\n{}\n", titles, std::string(std::min(width_, titles.size() + notes_width), '-'));
}

// The best time and the number of trials are left out where they would crowd out the notes.
std::string Table::columns(const std::vector<std::string>& cells) const {
  const std::size_t needed = name_width_ + time_width + rate_width + notes_width;
  // A longer name takes its room from the space before the time.
  const std::size_t median_end = std::max(name_width_ + time_width, cells[0].size() + cells[1].size() + 1);
  std::string text = fmt::format("{}{:>{}}", printable(cells[0]), cells[1], median_end - cells[0].size());
  if (needed + time_width <= width_) text += fmt::format("{:>{}}", cells[2], time_width);
  if (needed + time_width + trials_width <= width_) text += fmt::format("{:>{}}", cells[3], trials_width);
  return text + fmt::format(" {:>{}}", cells[4], rate_width - 1);
}

std::string Table::lines(const Json& entry) {
  const std::string header = header_for(entry["name"]);
  const std::string doubt = entry.value("far_off", "");
  return header + line(entry) +
         (doubt.empty() ? "" : wrapped("Far off, though OpenCL sets no bound: " + doubt, width_, 4));
}

std::string Table::line(const Json& entry) {
  const std::string name = entry["name"];
  if (entry.contains("error_message")) {
    ++failed_;
    return problem(name, true, entry["error_message"]);
  }
  if (entry.contains("skip_message")) {
    ++skipped_;
    return problem(name, false, entry["skip_message"]);
  }
  if (entry.contains("check_only"))
    return boost::trim_right_copy(columns({name, "right", "", "", ""})) + "\n";
  const std::string figures = columns({name, time_of(entry, "median_ns"), time_of(entry, "min_ns"),
                                       entry["iterations"].dump(), rate_of(entry)});
  const std::size_t room = width_ - std::min(width_, figures.size() + 2);
  const std::string noted = entry["run_type"] == "aggregate" ? "" : notes(entry);
  if (noted.size() > room) return figures + "\n" + wrapped(noted, width_, 4);
  return boost::trim_right_copy(figures + "  " + noted) + "\n";
}

std::string Table::problem(const std::string& name, bool failed, const std::string& message) const {
  const auto style =
      colored_ ? fg(failed ? fmt::terminal_color::red : fmt::terminal_color::yellow) : fmt::text_style();
  return fmt::format("{:{}} {}\n{}", printable(name), name_width_,
                     fmt::format(style, "{:>{}}", failed ? "FAILED" : "skipped", time_width - 1),
                     wrapped(message, width_, 4));
}

std::string Table::notes(const Json& entry) {
  std::vector<std::string> words = qualifiers(entry);
  qualifiers_.insert_range(words);
  timer_fault_ = entry.value("timer_fault", timer_fault_);
  if (entry.contains("share_of_peak")) {
    words.insert(words.begin(), fmt::format("{:.0f}%", 100 * entry["share_of_peak"].get<double>()));
    first_shared_peak_.emplace(entry["limit"], peaks_.at(entry["limit"]).rate);
  }
  if (entry.contains("count")) words.push_back(fmt::format("count={:.0f}", entry["count"].get<double>()));
  if (entry.contains("error")) words.push_back(fmt::format("error={:.1e}", entry["error"].get<double>()));
  return boost::join(words, " ");
}

std::string Table::footer() const {
  std::string text =
      fmt::format("{} measured, {} skipped, {} failed.", rows_ - skipped_ - failed_, skipped_, failed_);
  if (qualifiers_.contains("warm"))
    text += " Warm data may fit in cache, so its rate is no memory bandwidth.";
  if (qualifiers_.contains("scaled"))
    text += " Rows noted 'scaled' did a portion of their work, to keep each launch short.";
  if (!timer_fault_.empty()) {
    text += fmt::format(" Rows noted 'wall' were timed by the wall clock, because {}.", timer_fault_);
  }
  if (!first_shared_peak_.empty()) text += " A percentage is of the peak, the best rate seen on this device:";
  text = "\n" + wrapped(text, width_);
  for (const auto& [resource, first] : first_shared_peak_) {
    const Peak& peak = peaks_.at(resource);
    const std::string rate = format_rate(peak.rate, peak.unit), earlier = format_rate(first, peak.unit);
    const std::string rise = rate == earlier ? "" : fmt::format("; before it, from {}", earlier);
    text += wrapped(fmt::format("{}: {} in {}{}", resource, rate, peak.row, rise), width_, 2);
  }
  return text;
}

}  // namespace clgauge
