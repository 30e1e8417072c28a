// The variables of a generated kernel.
#pragma once

#include "families/compiler/dice.hpp"
#include "families/compiler/tree.hpp"

namespace clgauge::compiler {

// Each seed leaves out some features and leans on others. One mix for all would make kernels that are alike,
// and never have the plain stretches that some optimisations need.
struct Style {
  explicit Style(Dice& dice)
      : mixes_widths(dice.percent(60)),
        has_vectors(dice.percent(45)),
        has_structs(dice.percent(35)),
        has_private_arrays(dice.percent(50)),
        expression_depth(dice.from_to(1, 3)),
        loop_chance(dice.one_of({0U, 15U, 30U})) {}

  bool mixes_widths, has_vectors, has_structs, has_private_arrays;
  unsigned expression_depth, loop_chance;
};

// Both add to the kernel, and give the new variables' numbers. The private ones come first, since they settle
// the struct's fields.
std::vector<std::size_t> declare_privates(Dice& dice, const Style& style, Kernel& kernel);
std::vector<std::size_t> declare_locals(Dice& dice, const Style& style, Kernel& kernel);

}  // namespace clgauge::compiler
