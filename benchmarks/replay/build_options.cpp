#include "replay/build_options.hpp"

#include <fmt/ranges.h>

#include <cstring>

#include "support/errors.hpp"

namespace clgauge::replay {
namespace {

// Split at the spaces outside quotes, which stay.
std::vector<std::string> option_words(const std::string& text) {
  std::vector<std::string> words;
  for (std::size_t end = 0, start = 0; (start = text.find_first_not_of(" \t\n", end)) != std::string::npos;) {
    bool is_quoted = false;
    for (end = start; end < text.size() && (is_quoted || std::strchr(" \t\n", text[end]) == nullptr); ++end) {
      if (text[end] == '"') is_quoted = !is_quoted;
    }
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

// From NAME or NAME=VALUE, perhaps in quotes as a whole.
std::string as_definition(std::string word) {
  if (word.size() > 1 && word.starts_with('"') && word.ends_with('"')) word = word.substr(1, word.size() - 2);
  const std::size_t equals = word.find('=');
  return equals == std::string::npos ? word + " 1" : word.replace(equals, 1, " ");
}

}  // namespace

BuildOptions::BuildOptions(const std::string& text) {
  const std::vector<std::string> words = option_words(text);
  if (!words.empty() && words.back() == "-I")
    throw UsageError("the build options end in -I without a folder");
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with("-I")) {
      std::erase(include_folders.emplace_back(words[i] == "-I" ? words[++i] : words[i].substr(2)), '"');
      continue;
    }
    if (words[i].starts_with("-D") && (words[i] != "-D" || i + 1 < words.size())) {
      definitions.push_back(as_definition(words[i] == "-D" ? words[i + 1] : words[i].substr(2)));
    }
    kept.push_back(words[i]);
  }
  others = fmt::to_string(fmt::join(kept, " "));
}

}  // namespace clgauge::replay
