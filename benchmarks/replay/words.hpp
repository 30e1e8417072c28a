// Taking a line of text apart.
#pragma once

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace clgauge::replay {

using Words = std::vector<std::string_view>;

// Trimmed, and none for an empty text.
inline Words split(std::string_view text, char separator) {
  Words words;
  if (!text.empty()) boost::split(words, text, [=](char c) { return c == separator; });
  for (auto& word : words) word = boost::trim_copy(word);
  return words;
}

// What stands before the first colon and after it, trimmed.
inline std::pair<std::string_view, std::string_view> split_at_colon(std::string_view text) {
  const std::size_t colon = text.find(':');
  return {boost::trim_copy(text.substr(0, colon)),
          colon == std::string_view::npos ? "" : boost::trim_copy(text.substr(colon + 1))};
}

}  // namespace clgauge::replay
