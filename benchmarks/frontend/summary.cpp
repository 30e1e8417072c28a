#include "frontend/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <set>
#include <vector>

#include "frontend/wording.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace clgauge {
namespace {

using Lines = std::vector<std::string>;
using Figures = std::map<std::size_t, Json>;  // entries, by their place

constexpr std::size_t column_width = 40;
constexpr std::size_t most_lines = 26;  // which leaves four of a screen of 30 to the heading

// Of a row's aggregates, the median stands for it.
Figures headline_entries(const Json& entries) {
  Figures found;
  for (const Json& entry : entries) {
    if (entry.contains("headline") && entry.value("aggregate_name", "median") == "median")
      found[entry["headline"]["place"]] = entry;
  }
  return found;
}

// A figure with any of these gets an asterisk.
Lines doubts_about(const Json& entry) {
  static const std::map<std::string, std::string> meanings = {{"unstable", "the time never settled"},
                                                              {"warm", "the data may fit in cache"},
                                                              {"wall", "timed by the wall clock"}};
  Lines doubts;
  for (const std::string& word : qualifiers(entry)) {
    if (meanings.contains(word)) doubts.push_back(meanings.at(word));
  }
  return doubts;
}

std::string figure_line(const Json& entry) {
  const std::string label = entry["headline"]["label"];
  if (entry.contains("error_message")) return fmt::format("  {:16} FAILED", label);
  if (entry.contains("skip_message")) return fmt::format("  {:16} skipped", label);
  const std::string rate = rate_of(entry);
  const std::string figure = rate.empty() ? format_time(entry["median_ns"]) : rate;
  const std::size_t number_end = figure.find(' ');
  return fmt::format("  {:16} {:>4}{} {}", label, figure.substr(0, number_end), figure.substr(number_end),
                     doubts_about(entry).empty() ? "" : "*");
}

// Each with its title, and a blank line before that.
std::vector<Lines> sections(const Figures& figures) {
  std::vector<Lines> found;
  for (const auto& [place, entry] : figures) {
    const std::string title = entry["headline"]["section"];
    if (found.empty() || found.back()[1] != title) found.push_back({"", title});
    found.back().push_back(figure_line(entry));
  }
  return found;
}

// In two columns if they fit, which break between sections.
Lines in_columns(const std::vector<Lines>& sections, std::size_t width) {
  std::size_t total = 0;
  for (const Lines& section : sections) total += section.size();
  Lines lines;
  std::size_t on_right = 0;
  for (const Lines& section : sections) {
    if (on_right == 0 && (width < 2 * column_width || 2 * lines.size() + section.size() <= total)) {
      lines.append_range(section);
      continue;
    }
    lines.resize(std::max(lines.size(), on_right + section.size()));
    for (const std::string& line : section) {
      std::string& left = lines[on_right++];
      left = fmt::format("{:{}} {}", left, column_width - 1, line);
    }
  }
  return lines;
}

// A line for each failure, as far as there is room.
Lines verdict(const Json& entries, std::size_t room, std::size_t width) {
  Lines failures;
  for (const Json& entry : entries) {
    if (!entry.contains("error_message")) continue;
    const std::string name = entry["name"], message = entry["error_message"];
    const std::string cause = printable(message.substr(0, message.find('\n')));
    failures.push_back(fmt::format("{:.{}}", fmt::format("  {}: {}", name, cause), width));
  }
  if (failures.empty()) return {"", "Every answer was checked, and none was wrong."};

  const std::size_t count = failures.size();
  failures.resize(std::min(count, room - 2));
  failures.insert(failures.begin(), {"", fmt::format("FAILED: {} {}{}. --benchmark_filter=NAME tells more.",
                                                     count, count == 1 ? "row" : "rows",
                                                     count > failures.size() ? ", such as these" : "")});
  return failures;
}

}  // namespace

std::string summary(const Json& entries, std::size_t width) {
  const Figures figures = headline_entries(entries);
  Lines lines = in_columns(sections(figures), width);
  std::set<std::string> doubts;
  for (const auto& [place, entry] : figures) {
    for (const std::string& doubt : doubts_about(entry)) doubts.insert(doubt);
  }
  if (!doubts.empty()) lines.push_back(fmt::format("* {}", fmt::join(doubts, "; ")));

  const std::size_t room = most_lines - std::min(lines.size(), most_lines - 3);
  for (const std::string& line : verdict(entries, room, width)) lines.push_back(line);
  std::string text;
  for (const std::string& line : lines) text += boost::trim_right_copy(line) + "\n";
  return text;
}

}  // namespace clgauge
