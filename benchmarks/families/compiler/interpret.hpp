// The right answer of a kernel, worked out on the host.
#pragma once

#include "families/compiler/operators.hpp"
#include "families/compiler/tree.hpp"

namespace clgauge::compiler {

// The buffer that every kernel reads.
const std::vector<std::uint32_t>& input_words();

// Each work-item's sum, for the first `distinct_groups` groups. Throws Undefined at a race, a barrier that
// only some reach, an index out of bounds, a read of what was never written, or a kernel that runs too long.
std::vector<Bits> interpret(const Kernel& kernel);

}  // namespace clgauge::compiler
