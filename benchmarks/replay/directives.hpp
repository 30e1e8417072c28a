// As much of C's preprocessor syntax as it takes to find a file's directives.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::replay {

struct Line {
  // What follows `#start`, if the line is a directive that starts so.
  [[nodiscard]] std::optional<std::string_view> directive(std::string_view start) const;

  std::string text;
  std::string code;  // with a space for each comment, and trimmed
  bool begins_in_comment = false, ends_in_comment = false;
};

std::vector<Line> lines_of(const std::string& text);

// What follows the #define in this line, with the lines that continue it.
std::string definition_at(const std::vector<Line>& lines, std::size_t index);

// Whether `#ifndef X`, `#define X` and `#endif` enclose the whole file.
bool has_include_guard(const std::vector<Line>& lines);

}  // namespace clgauge::replay
