#include "replay/directives.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "replay/tokens.hpp"

namespace clgauge::replay {
namespace {

std::string without_comments(std::string_view rest, bool& in_comment) {
  std::string code;
  while (!rest.empty() && (in_comment || !rest.starts_with("//"))) {
    std::size_t length = 1;
    if (rest.starts_with(in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      length = 2;
      code += ' ';
    } else if (!in_comment) {
      if (rest.front() == '"' || rest.front() == '\'') length = literal_length(rest);
      code += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  return boost::trim_copy(code);
}

}  // namespace

std::optional<std::string_view> Line::directive(std::string_view start) const {
  if (!code.starts_with('#')) return std::nullopt;
  const std::string_view rest = boost::trim_copy(std::string_view(code).substr(1));
  return rest.starts_with(start) ? std::optional(boost::trim_copy(rest.substr(start.size()))) : std::nullopt;
}

std::vector<Line> lines_of(const std::string& text) {
  std::vector<Line> lines;
  std::istringstream stream(text);
  bool in_comment = false;
  for (Line line; std::getline(stream, line.text); lines.push_back(line)) {
    line.begins_in_comment = in_comment;
    line.code = without_comments(line.text, in_comment);
    line.ends_in_comment = in_comment;
  }
  return lines;
}

std::string definition_at(const std::vector<Line>& lines, std::size_t index) {
  std::string text(lines[index].directive("define").value_or(""));
  while (text.ends_with('\\') && ++index < lines.size()) {
    text.pop_back();
    text += lines[index].code;
  }
  return text;
}

bool has_include_guard(const std::vector<Line>& lines) {
  std::vector<const Line*> code;
  for (const Line& line : lines) {
    if (!line.code.empty()) code.push_back(&line);
  }
  const auto macro = code.size() > 2 ? code[0]->directive("ifndef") : std::nullopt;
  if (!macro || code[1]->directive("define") != macro) return false;
  int depth = 0;
  for (const Line* line : code) {
    if (line->directive("if")) ++depth;
    if (line->directive("endif")) --depth;
    if (depth == 0 || (depth == 1 && line->directive("el"))) return line == code.back();
  }
  return false;
}

}  // namespace clgauge::replay
