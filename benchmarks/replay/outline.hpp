// What the text of OpenCL C tells without a compiler. Macros can hide anything from it, so it only ever
// helps.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "replay/tokens.hpp"

namespace clgauge::replay {

class Outline {
 public:
  explicit Outline(const std::string& source);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  [[nodiscard]] const std::set<std::string>& kernel_names() const { return kernel_names_; }

  // The words of each parameter's declaration, but for an array's length. None if the function is not found,
  // or is there twice.
  [[nodiscard]] std::vector<std::vector<std::string>> parameters(const std::string& function) const;

  // The words of the function, of the build options, of all that stands outside functions, and of the
  // functions that these name.
  [[nodiscard]] std::set<std::string_view> words_within_reach(const std::string& function,
                                                              std::string_view options) const;

 private:
  struct Function {
    std::span<const Token> parameters, whole;
  };

  void find_functions();

  std::string code_, directives_;
  std::vector<Token> tokens_;  // of code_
  std::multimap<std::string_view, Function> functions_;
  std::set<std::string_view> outer_words_;
  std::set<std::string> kernel_names_;
};

}  // namespace clgauge::replay
