#include "families/compiler/generate.hpp"

#include <utility>

#include "families/compiler/expressions.hpp"
#include "families/compiler/variables.hpp"

namespace clgauge::compiler {
namespace {

// Of loops and branches without barriers, and of those with. Together they bound a kernel's time.
constexpr unsigned max_nesting = 2, max_barrier_nesting = 2;

class Generator {
 public:
  Generator(std::uint64_t seed, Barriers barriers)
      : barriers_(barriers),
        dice_(seed),
        style_(dice_),
        make_(dice_, kernel_, owners_, style_.expression_depth) {
    kernel_.seed = seed;
    kernel_.group_size = dice_.one_of({8U, 12U, 16U, 16U, 32U, 32U, 40U, 64U, 64U, max_group_size});
    kernel_.declares_group_size = dice_.percent(50);
  }

  Kernel kernel() {
    privates_ = declare_privates(dice_, style_, kernel_);
    locals_ = declare_locals(dice_, style_, kernel_);
    Block body;
    initialise(body);
    if (barriers_ == Barriers::straight) {
      add_phases(body, dice_.from_to(3, 5), 0);
    } else {
      add_phases(body, dice_.below(2), 0);
      body.push_back(around_barriers(0));
      add_phases(body, dice_.below(2), 0);
    }
    add_barrier(body, {});
    for (const std::size_t variable : privates_) add_all_to_sum(body, variable);
    for (const std::size_t variable : locals_) add_all_to_sum(body, variable);
    kernel_.body = std::move(body);
    return kernel_;
  }

 private:
  // Each loop has its own counter, which only the loop changes, but any later expression may read.
  Expression new_counter() { return kernel_.at(kernel_.declare("i", uint_type)); }

  // Local memory starts undefined, so its first values come from the input alone.
  void initialise(Block& block) {
    for (const std::size_t variable : locals_) {
      owners_[variable] = share_out(variable);
      for (const Expression& index : owners_[variable]) {
        const Expression place = kernel_.at(variable, {index});
        block.push_back(assignment(place, make_.loaded(place.type)));
      }
      guard_last_row(block.back(), variable);
    }
    for (const std::size_t variable : privates_) {
      const Expression place = kernel_.variables[variable].length == 0 ? kernel_.at(variable)
                                                                       : kernel_.at(variable, {constant(0)});
      block.push_back(assignment(place, make_.loaded(place.type)));
    }
  }

  // The indices that a work-item owns, one for each row of the group's size.
  std::vector<Expression> share_out(std::size_t variable) {
    const unsigned group = kernel_.group_size, length = kernel_.variables[variable].length;
    const unsigned rows = (length + group - 1) / group;
    const Expression me = kernel_.at(local_id);
    const Expression mirrored = operation("-", {constant(group - 1), me});
    const Expression turned = operation("%", {plus(me, dice_.from_to(1, group - 1)), constant(group)});
    const Expression slot = dice_.one_of({me, me, me, mirrored, turned});
    const bool is_blocked = rows > 1 && length % group == 0 && dice_.percent(50);
    std::vector<Expression> indices;
    for (unsigned row = 0; row < rows; ++row)
      indices.push_back(is_blocked ? plus(operation("*", {slot, constant(rows)}), row)
                                   : plus(slot, row * group));
    return indices;
  }

  // The last row of a ragged array has no element for a part of the group.
  void guard_last_row(Statement& store, std::size_t variable) const {
    const unsigned length = kernel_.variables[variable].length;
    if (length % kernel_.group_size == 0) return;
    store = branch(operation("<", {store.place.operands.front(), constant(length)}), {store});
  }

  void add_barrier(Block& block, Owners next) {
    block.push_back(simple(Statement::Kind::barrier));
    owners_ = std::move(next);
  }

  // A phase is a barrier and the statements up to the next.
  void add_phases(Block& block, unsigned count, unsigned nesting) {
    for (; count > 0; --count) {
      if (barriers_ != Barriers::straight && nesting < max_barrier_nesting && dice_.percent(15)) {
        block.push_back(around_barriers(nesting));
        continue;
      }
      Owners next;
      for (const std::size_t variable : locals_) {
        if (dice_.percent(owners_.contains(variable) ? 25 : 65)) next[variable] = share_out(variable);
      }
      add_barrier(block, next);
      const bool computes_first = dice_.percent(50);
      if (computes_first) add_statements(block, 0, false);
      for (const std::size_t variable : locals_) {
        owners_.contains(variable) ? add_stores(block, variable) : add_to_sum(block, make_.element(variable));
      }
      if (!computes_first) add_statements(block, 0, false);
    }
  }

  // A loop or a branch on which the whole group agrees. It ends with the owners that it began with, so it may
  // run any number of times.
  Statement around_barriers(unsigned nesting) {
    const Owners outside = owners_;
    Block body;
    if (dice_.percent(50)) add_statements(body, 1, false);
    add_phases(body, dice_.from_to(1, 2), nesting + 1);
    add_barrier(body, outside);
    if (dice_.percent(50)) add_statements(body, 1, false);

    const Expression word = kernel_.at(input, {constant(dice_.below(input_window))});
    const Expression up_to_three = operation("%", {word, constant(4)});
    const bool may_skip = barriers_ == Barriers::conditional;
    if (may_skip && dice_.percent(60)) return branch(operation("!=", {up_to_three, constant(0)}), body);
    const Expression limit =
        may_skip ? up_to_three : dice_.one_of({plus(up_to_three, 1), constant(dice_.from_to(2, 4))});
    return loop(new_counter(), {constant(0), limit}, 1, body);
  }

  void add_statements(Block& block, unsigned nesting, bool is_in_loop) {
    for (unsigned left = dice_.from_to(nesting == 0 ? 0 : 1, 2); left > 0; --left) {
      if (nesting < max_nesting && dice_.percent(style_.loop_chance)) {
        block.push_back(uneven_loop(nesting));
      } else if (nesting < max_nesting && dice_.percent(35U >> nesting)) {
        Statement& divergent = block.emplace_back(branch(make_.condition(), {}));
        add_statements(divergent.body, nesting + 1, is_in_loop);
        if (dice_.percent(30)) add_statements(divergent.otherwise, nesting + 1, is_in_loop);
      } else if (const std::size_t tile = dice_.one_of(locals_);
                 owners_.contains(tile) && dice_.percent(40)) {
        block.push_back(update(tile));
      } else {
        block.push_back(update(dice_.one_of(privates_)));
      }
      if (is_in_loop && dice_.percent(20)) {
        const auto jump = dice_.one_of({Statement::Kind::break_loop, Statement::Kind::continue_loop});
        block.push_back(branch(make_.condition(), {simple(jump)}));
      }
    }
  }

  Statement uneven_loop(unsigned nesting) {
    const Expression counter = new_counter();
    Block body;
    add_statements(body, nesting + 1, true);
    const unsigned group = kernel_.group_size;
    if (dice_.percent(35))
      return loop(counter, {kernel_.at(local_id), constant(dice_.from_to(1, 4 * group))}, group, body);
    const Expression limit = operation("%", {make_.value(uint_type), constant(dice_.from_to(3, 7))});
    return loop(counter, {constant(0), limit}, 1, body);
  }

  // Mostly the old value goes into the new, or earlier mistakes would be overwritten unseen.
  Statement update(std::size_t variable) {
    const Expression place = make_.writable_part(make_.element(variable));
    const Expression value = make_.value(place.type);
    if (place.type.is_struct || dice_.percent(20)) return assignment(place, value);
    return assignment(place, operation(place.type.is_signed ? "^" : "+", {place, value}));
  }

  void add_stores(Block& block, std::size_t variable) {
    for (const Expression& index : owners_.at(variable)) {
      const Expression place = kernel_.at(variable, {index});
      block.push_back(
          assignment(place, dice_.percent(40) ? make_.loaded(place.type) : make_.value(place.type)));
    }
    guard_last_row(block.back(), variable);
  }

  // The factor is odd, so a change in any one lane changes the sum.
  void add_to_sum(Block& block, const Expression& value) const {
    if (value.type.is_struct) {
      for (std::size_t i = 0; i < kernel_.fields.size(); ++i) add_to_sum(block, kernel_.field(value, i));
      return;
    }
    Expression total = kernel_.at(sum);
    for (unsigned lane = 0; lane < value.type.lanes; ++lane) {
      const Expression term = converted(value.type.lanes == 1 ? value : swizzle(value, {lane}), ulong_type);
      total = operation("+", {operation("*", {total, constant(31, ulong_type)}), term});
    }
    block.push_back(assignment(kernel_.at(sum), total));
  }

  void add_all_to_sum(Block& block, std::size_t variable) {
    const Variable array = kernel_.variables[variable];
    if (array.length == 0) return add_to_sum(block, kernel_.at(variable));
    const Expression counter = new_counter();
    Block body;
    add_to_sum(body, kernel_.at(variable, {counter}));
    const bool is_shared = array.space == Space::group;
    block.push_back(loop(counter, {is_shared ? kernel_.at(local_id) : constant(0), constant(array.length)},
                         is_shared ? kernel_.group_size : 1, body));
  }

  Barriers barriers_;
  Dice dice_;
  Style style_;
  Kernel kernel_;
  Owners owners_;
  Expressions make_;
  std::vector<std::size_t> privates_, locals_;
};

}  // namespace

Kernel generate_kernel(std::uint64_t seed, Barriers barriers) { return Generator(seed, barriers).kernel(); }

}  // namespace clgauge::compiler
