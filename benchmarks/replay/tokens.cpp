#include "replay/tokens.hpp"

#include <algorithm>

namespace clgauge::replay {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}

std::size_t token_length(std::string_view rest) {
  if (rest.front() == '"' || rest.front() == '\'') return literal_length(rest);
  if (!is_in_word(rest.front())) return rest.starts_with("##") ? 2 : 1;
  const auto goes_on = [is_number = is_digit(rest.front())](char c) {
    return is_in_word(c) || (is_number && c == '.');
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(rest, goes_on) - rest.begin());
}

}  // namespace

bool Token::is_word() const { return is_in_word(text.front()); }

std::vector<Token> tokens_of(std::string_view code) {
  std::vector<Token> tokens;
  for (std::size_t start = 0; (start = code.find_first_not_of(" \t\n\f\v")) != std::string_view::npos;) {
    code.remove_prefix(start);
    tokens.push_back({code.substr(0, token_length(code)), start > 0});
    code.remove_prefix(tokens.back().text.size());
  }
  return tokens;
}

std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end + 1, text.size());
}

}  // namespace clgauge::replay
