#include "replay/outline.hpp"

#include <algorithm>

#include "replay/directives.hpp"

namespace clgauge::replay {
namespace {

using Tokens = std::span<const Token>;

// From an opening bracket to the one that closes it, or to the end.
Tokens bracketed(Tokens rest, std::string_view close) {
  int depth = 0;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    depth += rest[i].text == rest.front().text ? 1 : rest[i].text == close ? -1 : 0;
    if (depth == 0) return rest.first(i + 1);
  }
  return rest;
}

void add_words(std::set<std::string_view>& words, Tokens tokens) {
  for (const Token& token : tokens) {
    if (token.is_word()) words.insert(token.text);
  }
}

}  // namespace

Outline::Outline(const std::string& source) {
  bool continues_directive = false;
  for (const Line& line : lines_of(source)) {
    const bool is_directive = continues_directive || line.code.starts_with('#');
    (is_directive ? directives_ : code_) += line.code + '\n';
    continues_directive = is_directive && line.code.ends_with('\\');
  }
  tokens_ = tokens_of(code_);
  add_words(outer_words_, tokens_of(directives_));
  find_functions();
}

// A function is a word, parentheses and braces.
void Outline::find_functions() {
  const Tokens all = tokens_;
  std::size_t start = 0;  // of the declaration
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (all[i].text == ";") {
      add_words(outer_words_, all.subspan(start, i - start));
      start = i + 1;
    }
    if (all[i].text != "(") continue;
    const std::string_view name = all[i - 1].text;
    const Tokens parameters = bracketed(all.subspan(i), ")");
    const Tokens rest = all.subspan(i + parameters.size());
    i += parameters.size() - 1;
    if (rest.empty() || rest.front().text != "{") continue;
    const Tokens head = all.subspan(start, i - start);
    if (std::ranges::any_of(head,
                            [](const Token& t) { return t.text == "kernel" || t.text == "__kernel"; })) {
      kernel_names_.emplace(name);
    }
    i += bracketed(rest, "}").size();
    functions_.insert({name, {parameters, all.subspan(start, i + 1 - start)}});
    start = i + 1;
  }
  add_words(outer_words_, all.subspan(start));
}

std::vector<std::vector<std::string>> Outline::parameters(const std::string& function) const {
  if (functions_.count(function) != 1) return {};
  std::vector<std::vector<std::string>> declarations(1);
  bool is_in_length = false;
  for (const Token& token : functions_.find(function)->second.parameters) {
    if (token.text == ",") declarations.emplace_back();
    if (token.text == "[" || token.text == "]") is_in_length = token.text == "[";
    if (token.is_word() && !is_in_length) declarations.back().emplace_back(token.text);
  }
  return declarations;
}

std::set<std::string_view> Outline::words_within_reach(const std::string& function,
                                                       std::string_view options) const {
  std::set<std::string_view> words = outer_words_;
  add_words(words, tokens_of(options));
  const auto own = functions_.find(function);
  if (own == functions_.end()) {
    add_words(words, tokens_);
    return words;
  }
  words.insert(own->first);
  std::set<const Function*> reached;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const auto& [name, other] : functions_) {
      if (!words.contains(name) || !reached.insert(&other).second) continue;
      add_words(words, other.whole);
      has_grown = true;
    }
  }
  return words;
}

}  // namespace clgauge::replay
