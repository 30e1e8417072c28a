// The user's arguments, matched with the kernel's parameters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/content.hpp"
#include "replay/parameters.hpp"

namespace clgauge::replay {

struct Argument {
  [[nodiscard]] std::uint64_t bytes() const { return count * type.size; }
  [[nodiscard]] std::string identity() const;

  std::string name;  // the parameter's, or else its position from 0
  Passing passing = Passing::value;
  NumberType type;
  std::size_t width = 1;            // of a vector type
  std::uint64_t count = 1;          // of numbers, not of vectors
  std::optional<Content> initial;   // none for local memory, and for a buffer that is output only
  std::optional<Content> expected;  // after one launch
};

// From the texts of --arg and --expect. Throws UsageError, which lists the parameters where that helps.
std::vector<Argument> parse_arguments(const std::vector<Parameter>& parameters,
                                      const std::vector<std::string>& arguments,
                                      const std::vector<std::string>& expectations);

}  // namespace clgauge::replay
