// OpenCL C as the preprocessor sees it.
#pragma once

#include <string_view>
#include <vector>

namespace clgauge::replay {

struct Token {
  [[nodiscard]] bool is_word() const;

  std::string_view text;  // a word or a number, a literal in quotes, ## or any other single character
  bool follows_space = false;
};

// Of text without comments. They point into it.
std::vector<Token> tokens_of(std::string_view code);

// The length of the string or character literal with which `text` starts.
std::size_t literal_length(std::string_view text);

}  // namespace clgauge::replay
