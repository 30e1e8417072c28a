// As much of C's macro expansion as it takes to learn which file an #include names.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::replay {

// Only the compiler knows which branch of an #if is in force, so a macro keeps every definition it has had.
class Macros {
 public:
  // Which definition of each macro that has several.
  using Choices = std::map<std::string, std::size_t>;

  struct Expansion {
    std::string text;
    Choices choices;
  };

  // Takes what follows #define. Gives the macro's name, and the number of this definition among its own.
  std::pair<std::string, std::size_t> define(std::string_view definition);

  // All that the text can come to. Throws UsageError if that is too much.
  [[nodiscard]] std::vector<Expansion> expansions(std::string_view text) const;

 private:
  std::map<std::string, std::vector<std::string>> definitions_;
};

}  // namespace clgauge::replay
