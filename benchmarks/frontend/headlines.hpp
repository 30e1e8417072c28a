// The rows that make the summary. Their entries say so, and both bench and the report go by that.
#pragma once

#include <optional>
#include <string>

#include "measure/rows.hpp"

namespace clgauge {

struct Headline {
  std::size_t place = 0;  // to sort by
  std::string section, label;
  bool is_quick = true;  // enough for --summary
};

std::optional<Headline> headline_of(const Row& row);

}  // namespace clgauge
