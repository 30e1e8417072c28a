// Taking a line of text apart.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace clgauge::kernel {

using Words = std::vector<std::string_view>;

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Trimmed, and none for an empty text.
inline Words split(std::string_view text, char separator) {
  Words words;
  for (std::size_t start = 0, end = 0; !text.empty() && end != std::string_view::npos; start = end + 1) {
    end = text.find(separator, start);
    words.push_back(trimmed(text.substr(start, end - start)));
  }
  return words;
}

// What stands before the first colon and after it, trimmed.
inline std::pair<std::string_view, std::string_view> split_at_colon(std::string_view text) {
  const std::size_t colon = text.find(':');
  return {trimmed(text.substr(0, colon)),
          colon == std::string_view::npos ? "" : trimmed(text.substr(colon + 1))};
}

}  // namespace clgauge::kernel
