// From a seed to a kernel without races or undefined behaviour.
#pragma once

#include "families/compiler/tree.hpp"

namespace clgauge::compiler {

// Where a kernel's barriers may stand.
enum class Barriers {
  straight,     // outside all loops and branches
  looped,       // also in loops that run at least once
  conditional,  // also in branches and loops that the whole group may skip
};

// The same on every machine.
Kernel generate_kernel(std::uint64_t seed, Barriers barriers);

}  // namespace clgauge::compiler
