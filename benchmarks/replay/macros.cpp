#include "replay/macros.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>

#include "replay/tokens.hpp"
#include "support/errors.hpp"

namespace clgauge::replay {
namespace {

constexpr std::size_t max_replacements = 1000, max_pieces = 4096, max_expansions = 256;

// A token, with the macros that made it and so do not apply to it again.
struct Piece {
  std::string text;
  bool follows_space = false;
  std::set<std::string> made_by;
};
using Pieces = std::deque<Piece>;
using MacroArguments = std::map<std::string, Pieces>;

Pieces pieces_of(std::string_view text) {
  Pieces pieces;
  for (const Token& token : tokens_of(text))
    pieces.push_back({std::string(token.text), token.follows_space, {}});
  return pieces;
}

std::string spelled(const Pieces& pieces) {
  std::string text;
  for (const Piece& piece : pieces) text += (piece.follows_space && !text.empty() ? " " : "") + piece.text;
  return text;
}

Piece take_first(Pieces& pieces) {
  Piece first = std::move(pieces.front());
  pieces.pop_front();
  return first;
}

// Takes a list in parentheses from the front, and splits it at its own commas.
std::vector<Pieces> take_list(Pieces& pieces) {
  std::vector<Pieces> items(1);
  pieces.pop_front();
  for (int depth = 0; !pieces.empty();) {
    const Piece piece = take_first(pieces);
    depth += piece.text == "(" ? 1 : piece.text == ")" ? -1 : 0;
    if (depth < 0) break;
    if (depth == 0 && piece.text == ",") {
      items.emplace_back();
    } else {
      items.back().push_back(piece);
    }
  }
  return items;
}

// One expansion, under one choice of definitions.
class Replacer {
 public:
  Replacer(const std::map<std::string, std::vector<std::string>>& definitions, const Macros::Choices& choices)
      : definitions_(definitions), choices_(choices) {}

  Pieces expand(Pieces input) {
    Pieces output;
    while (!input.empty()) {
      const Piece name = take_first(input);
      std::optional<Pieces> replacement = replace(name, input);
      if (!replacement) {
        output.push_back(name);
        continue;
      }
      for (Piece& piece : *replacement) {
        piece.made_by.insert_range(name.made_by);
        piece.made_by.insert(name.text);
      }
      if (!replacement->empty()) replacement->front().follows_space = name.follows_space;
      input.insert(input.begin(), replacement->begin(), replacement->end());
    }
    return output;
  }

  std::string undecided;  // a macro that was met, and whose definition has yet to be chosen

 private:
  // Takes the macro's arguments from `rest`.
  std::optional<Pieces> replace(const Piece& name, Pieces& rest) {
    const auto found = definitions_.find(name.text);
    if (found == definitions_.end() || name.made_by.contains(name.text)) return std::nullopt;
    const auto choice = choices_.find(name.text);
    if (choice == choices_.end() && found->second.size() > 1 && undecided.empty()) undecided = name.text;
    if (++replacements_ > max_replacements) throw UsageError("its macros do not end");

    Pieces body = pieces_of(found->second[choice == choices_.end() ? 0 : choice->second]);
    body.pop_front();
    MacroArguments arguments;
    if (!body.empty() && body.front().text == "(" && !body.front().follows_space) {
      if (rest.empty() || rest.front().text != "(") return std::nullopt;
      const std::vector<Pieces> names = take_list(body), values = take_list(rest);
      for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
        arguments[spelled(names[i])] = values[i];
      }
    }
    return substitute(body, arguments);
  }

  Pieces substitute(Pieces body, const MacroArguments& arguments) {
    Pieces output;
    for (bool is_pasted = false; !body.empty();) {
      const Piece piece = take_first(body);
      const bool paste_follows = !body.empty() && body.front().text == "##";
      Pieces added = {piece};
      if (piece.text == "#" && !body.empty() && arguments.contains(body.front().text)) {
        added.front().text = '"' + spelled(arguments.at(take_first(body).text)) + '"';
      } else if (const auto argument = arguments.find(piece.text); argument != arguments.end()) {
        added = is_pasted || paste_follows ? argument->second : expand(argument->second);
        if (!added.empty()) added.front().follows_space = piece.follows_space;
      }
      if (is_pasted && !output.empty() && !added.empty()) output.back().text += take_first(added).text;
      output.append_range(added);
      if (output.size() > max_pieces || (!output.empty() && output.back().text.size() > max_pieces)) {
        throw UsageError("its macros do not end");
      }
      is_pasted = paste_follows;
      if (paste_follows) body.pop_front();
    }
    return output;
  }

  const std::map<std::string, std::vector<std::string>>& definitions_;
  const Macros::Choices& choices_;
  std::size_t replacements_ = 0;
};

}  // namespace

std::pair<std::string, std::size_t> Macros::define(std::string_view definition) {
  const std::string name(definition.substr(0, definition.find_first_of(" \t(")));
  std::vector<std::string>& known = definitions_[name];
  const auto number = std::ranges::find(known, definition) - known.begin();
  if (number == std::ssize(known)) known.emplace_back(definition);
  return {name, number};
}

std::vector<Macros::Expansion> Macros::expansions(std::string_view text) const {
  std::vector<Expansion> found;
  for (std::deque<Choices> open(1); !open.empty(); open.pop_front()) {
    if (open.size() + found.size() > max_expansions) throw UsageError("its macros have too many definitions");
    Replacer replacer(definitions_, open.front());
    const std::string result = spelled(replacer.expand(pieces_of(text)));
    if (replacer.undecided.empty()) {
      found.push_back({result, open.front()});
      continue;
    }
    for (std::size_t number = 0; number < definitions_.at(replacer.undecided).size(); ++number) {
      open.emplace_back(open.front())[replacer.undecided] = number;
    }
  }
  return found;
}

}  // namespace clgauge::replay
