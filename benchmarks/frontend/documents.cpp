#include "frontend/documents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <vector>

#include "support/text.hpp"

namespace clgauge {
namespace {

// The library's own indenting would give each number of a row's turns a line.
std::string indented(const Json& object, const std::string& indent) {
  std::vector<std::string> lines;
  for (const auto& field : object.items()) {
    lines.push_back(fmt::format("{}  {}: {}", indent, to_text(field.key()), to_text(field.value())));
  }
  return fmt::format("{{\n{}\n{}}}", fmt::join(lines, ",\n"), indent);
}

std::string csv_cell(const Json& value) {
  if (!value.is_string()) return value.dump();
  const std::string text = printable(value);
  const bool could_be_formula = boost::trim_left_copy(text).find_first_of("=+-@") == 0;
  return fmt::format("\"{}{}\"", could_be_formula ? "'" : "", boost::replace_all_copy(text, "\"", "\"\""));
}

}  // namespace

std::string json_document(const Json& context, const Json& entries) {
  std::vector<std::string> objects;
  for (const Json& entry : entries) objects.push_back("    " + indented(entry, "    "));
  return fmt::format("{{\n  \"context\": {},\n  \"benchmarks\": [\n{}\n  ]\n}}\n", indented(context, "  "),
                     fmt::join(objects, ",\n"));
}

std::string csv_document(const Json& entries) {
  std::vector<std::string> columns = {"name",           "iterations",       "real_time",        "cpu_time",
                                      "time_unit",      "bytes_per_second", "items_per_second", "label",
                                      "error_occurred", "error_message"};
  for (const Json& entry : entries) {
    for (const auto& field : entry.items()) {
      const bool is_new = !std::ranges::contains(columns, field.key());
      if (is_new && field.value().is_primitive()) columns.push_back(field.key());
    }
  }
  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  for (const Json& entry : entries) {
    for (const auto& column : columns) text += (entry.contains(column) ? csv_cell(entry[column]) : "") + ",";
    text.back() = '\n';
  }
  return text;
}

}  // namespace clgauge
