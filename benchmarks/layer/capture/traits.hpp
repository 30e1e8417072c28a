// What a kernel's code tells of it: how its output may differ, and what its parameters are.
#pragma once

#include <optional>

#include "layer/capture/kernels.hpp"
#include "replay/difference.hpp"

namespace clgauge::layer::capture {

struct Declaration {
  std::string name;
  std::optional<replay::NumberType> type;  // for a pointer, of what it points to
  bool is_pointer_to_memory = false;
};

struct Traits {
  replay::Leeway leeway;
  bool may_print = false;
  std::vector<Declaration> parameters;  // one for each, though they may tell nothing
};

// Throws Refusal for code that no replay could be true to.
Traits traits_of(const Kernel& kernel);

}  // namespace clgauge::layer::capture
