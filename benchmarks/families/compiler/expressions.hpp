// Random expressions that are defined for any input.
#pragma once

#include <map>

#include "families/compiler/dice.hpp"
#include "families/compiler/tree.hpp"

namespace clgauge::compiler {

// Between two barriers, a local array is either read by all and written by none, or shared out so that each
// element has one owner. That is why no kernel has a race. This holds, for each array that is shared out, the
// indices that a work-item owns. The last may lie past the array's end for a part of the group.
using Owners = std::map<std::size_t, std::vector<Expression>>;

class Expressions {
 public:
  // `depth` is the most operators between a value and its leaves.
  Expressions(Dice& dice, const Kernel& kernel, const Owners& owners, unsigned depth)
      : dice_(dice), kernel_(kernel), owners_(owners), depth_(depth) {}

  Expression value(Type type) { return value(type, dice_.from_to(0, depth_)); }

  // A word of the input, as this type.
  Expression loaded(Type type);

  // The variable, or an element that this work-item may use now.
  Expression element(std::size_t variable) { return element(variable, depth_); }

  // All of it, or a field or a swizzle that can be assigned to.
  Expression writable_part(Expression place);

  // One that work-items are likely to disagree on.
  Expression condition();

 private:
  Expression value(Type type, unsigned depth);
  Expression arithmetic(Type type, unsigned depth);
  Expression division(Type type, unsigned depth);
  Expression shift(Type type, unsigned depth);
  Expression comparison(Type type, unsigned depth);
  Expression assembled(Type type, unsigned depth);
  Expression number(Type type);
  Expression element(std::size_t variable, unsigned depth);
  Expression index(unsigned length, unsigned depth);
  Expression reshaped(Expression from, Type type);
  Expression condition_on_id();
  Type other_type(unsigned lanes);

  Dice& dice_;
  const Kernel& kernel_;
  const Owners& owners_;
  unsigned depth_;
  std::vector<Expression> conditions_on_id_;
};

}  // namespace clgauge::compiler
