#include "families/compiler/variables.hpp"

#include <algorithm>

namespace clgauge::compiler {
namespace {

Type random_type(Dice& dice, const Style& style, unsigned vector_chance, unsigned widest_vector) {
  Type type;
  if (style.mixes_widths) type = {dice.one_of({8U, 16U, 32U, 64U}), dice.percent(50)};
  if (style.has_vectors && dice.percent(vector_chance))
    type.lanes = std::min(dice.one_of({2U, 3U, 4U, 4U, 8U}), widest_vector);
  return type;
}

Type struct_type(const Kernel& kernel) {
  Type type = {.lanes = 0, .is_struct = true};
  for (const Type field : kernel.fields) type.lanes += field.lanes;
  return type;
}

}  // namespace

std::vector<std::size_t> declare_privates(Dice& dice, const Style& style, Kernel& kernel) {
  std::vector<std::size_t> declared;
  for (unsigned left = dice.from_to(2, 4); left > 0; --left)
    declared.push_back(kernel.declare("v", random_type(dice, style, 60, 8)));
  if (style.has_private_arrays) {
    const Type type = random_type(dice, style, 30, 4);
    declared.push_back(kernel.declare("array", type, dice.from_to(2, 7)));
  }
  if (style.has_structs) {
    // The first field is a scalar, so that {0} can initialise the struct.
    for (unsigned left = dice.from_to(2, 4); left > 0; --left)
      kernel.fields.push_back(random_type(dice, style, kernel.fields.empty() ? 0 : 30, 4));
    declared.push_back(kernel.declare("record", struct_type(kernel), dice.one_of({0U, 2U, 3U})));
  }
  return declared;
}

// At most 16 KiB in all, which is half of what every device must have.
std::vector<std::size_t> declare_locals(Dice& dice, const Style& style, Kernel& kernel) {
  std::vector<std::size_t> declared;
  const unsigned group = kernel.group_size;
  for (unsigned left = dice.from_to(1, 2); left > 0; --left) {
    const bool of_structs = left == 1 && style.has_structs && group <= 32 && dice.percent(40);
    const Type type = of_structs ? struct_type(kernel) : random_type(dice, style, 25, 4);
    const unsigned whole_rows = dice.from_to(1, group <= 64 ? 2 : 1);
    const unsigned rest = dice.percent(70) ? dice.from_to(1, group - 1) : 0;
    declared.push_back(kernel.declare("tile", type, whole_rows * group + rest, Space::group));
  }
  return declared;
}

}  // namespace clgauge::compiler
