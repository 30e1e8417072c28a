// A group's work-items take each statement together. Any other order would give the same, since a kernel in
// which the order could matter is refused.
#include "families/compiler/interpret.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "support/reference.hpp"

namespace clgauge::compiler {
namespace {

// Generated kernels stay below this, but one that is being shrunk can lose a loop's bound.
constexpr unsigned max_rounds = 2'000;

using Value = std::array<Bits, max_lanes>;
using Items = std::bitset<max_group_size>;

// An element of a variable. One lane's store may rewrite its neighbours, so races are judged by the element.
struct Cell {
  Value value{};
  bool is_defined = true;
  Items readers, writers;  // since the last barrier
};

class Group {
 public:
  Group(const Kernel& kernel, unsigned number) : kernel_(kernel) {
    for (const Variable& variable : kernel.variables) {
      const unsigned copies = variable.space == Space::item ? kernel.group_size : 1;
      Cell fresh;
      fresh.is_defined = variable.space != Space::group;
      memory_.emplace_back(copies * std::max(variable.length, 1U), fresh);
    }
    for (unsigned i = 0; i < input_window; ++i)
      memory_[input][i].value[0] = input_words()[number * input_stride + i];
    for (unsigned item = 0; item < kernel.group_size; ++item) {
      memory_[local_id][item].value[0] = item;
      everyone_.set(item);
    }
  }

  void append_sums(std::vector<Bits>& sums) {
    Items broken_out;
    run(kernel_.body, everyone_, broken_out);
    for (const Cell& cell : memory_[sum]) sums.push_back(cell.value[0]);
  }

 private:
  // Gives those that reach the block's end, and adds those that break out of their loop to `broken_out`.
  Items run(const Block& block, Items active, Items& broken_out) {
    for (const Statement& statement : block) {
      if (active.none()) break;
      switch (statement.kind) {
        case Statement::Kind::assignment:
          for_each(active,
                   [&](unsigned item) { store(statement.place, evaluate(statement.values[0], item), item); });
          break;
        case Statement::Kind::branch: {
          Items taken;
          for_each(active, [&](unsigned item) { taken[item] = evaluate(statement.values[0], item)[0] != 0; });
          active =
              run(statement.body, taken, broken_out) | run(statement.otherwise, active & ~taken, broken_out);
          break;
        }
        case Statement::Kind::loop:
          run_loop(statement, active);
          break;
        case Statement::Kind::barrier:
          pass_barrier(active);
          break;
        case Statement::Kind::break_loop:
          broken_out |= active;
          return {};
        case Statement::Kind::continue_loop:
          return {};
      }
    }
    return active;
  }

  void run_loop(const Statement& loop, Items active) {
    const auto counter = [&](unsigned item) -> Bits& { return cell_of(loop.place, item).value[0]; };
    for_each(active, [&](unsigned item) { counter(item) = evaluate(loop.values[0], item)[0]; });
    while (active.any()) {
      if (++rounds_ > max_rounds) throw Undefined("the loops run too long");
      for_each(active,
               [&](unsigned item) { active[item] = counter(item) < evaluate(loop.values[1], item)[0]; });
      Items broken_out;
      run(loop.body, active, broken_out);
      active &= ~broken_out;
      for_each(active, [&](unsigned item) { counter(item) = uint_type.wrap(counter(item) + loop.step); });
    }
  }

  void pass_barrier(const Items& active) {
    if (active != everyone_) throw Undefined("only a part of the group reaches a barrier");
    for (std::size_t variable = 0; variable < memory_.size(); ++variable) {
      if (kernel_.variables[variable].space != Space::group) continue;
      for (Cell& cell : memory_[variable]) cell.readers = cell.writers = {};
    }
  }

  template <typename Function>
  void for_each(const Items& items, const Function& act) const {
    for (unsigned item = 0; item < kernel_.group_size; ++item) {
      if (items[item]) act(item);
    }
  }

  Cell& cell_of(const Expression& element, unsigned item) {
    const Variable& variable = kernel_.variables[element.variable];
    const unsigned length = std::max(variable.length, 1U);
    const Bits index = element.operands.empty() ? 0 : evaluate(element.operands[0], item)[0];
    if (index >= length) throw Undefined("an index is out of bounds");
    return memory_[element.variable][(variable.space == Space::item ? item * length : 0) + index];
  }

  static bool has_others(Items items, unsigned item) { return items.reset(item).any(); }

  Value load(const Expression& element, unsigned item) {
    Cell& cell = cell_of(element, item);
    if (!cell.is_defined) throw Undefined("local memory is read before it is written");
    if (has_others(cell.writers, item)) throw Undefined("a read races with a write");
    cell.readers.set(item);
    return cell.value;
  }

  void store(const Expression& place, const Value& value, unsigned item) {
    if (place.kind == Expression::Kind::part) {
      Value whole = evaluate(place.operands[0], item);
      for (std::size_t i = 0; i < place.lanes.size(); ++i) whole[place.lanes[i]] = value[i];
      return store(place.operands[0], whole, item);
    }
    Cell& cell = cell_of(place, item);
    if (has_others(cell.readers | cell.writers, item)) throw Undefined("a write races with another access");
    cell.writers.set(item);
    cell.value = value;
    cell.is_defined = true;
  }

  // All operands are evaluated, even those that the device may skip, which can only refuse more kernels.
  Value evaluate(const Expression& expression, unsigned item) {
    const Type type = expression.type;
    const auto operand = [&](std::size_t number) { return evaluate(expression.operands[number], item); };
    const auto by_lane = [&](const auto& value_of) {
      Value result{};
      for (unsigned lane = 0; lane < type.lanes; ++lane) result[lane] = type.wrap(value_of(lane));
      return result;
    };
    switch (expression.kind) {
      case Expression::Kind::constant:
        return by_lane([&](unsigned) { return expression.value; });
      case Expression::Kind::variable:
        return load(expression, item);
      case Expression::Kind::part:
        return by_lane([&, whole = operand(0)](unsigned lane) { return whole[expression.lanes[lane]]; });
      case Expression::Kind::conversion:
        return by_lane([from = operand(0)](unsigned lane) { return from[lane]; });
      case Expression::Kind::operation: {
        const Bits scale = expression.op->form == Operator::Form::test && type.lanes > 1 ? ~Bits{0} : 1;
        return by_lane([&, a = operand(0), b = operand(1)](unsigned lane) {
          return scale * expression.op->apply(a[lane], b[lane], expression.operands[0].type);
        });
      }
      case Expression::Kind::choice:
        // A scalar chooses by being other than 0, and a vector by each lane's top bit.
        return by_lane([&, test = operand(0), yes = operand(1), no = operand(2)](unsigned lane) {
          const bool holds = expression.operands[0].type.lanes == 1 ? test[0] != 0 : test[lane] >> 63 != 0;
          return holds ? yes[lane] : no[lane];
        });
      case Expression::Kind::literal:
        break;
    }
    Value joined{};
    auto end = joined.begin();
    for (const Expression& each : expression.operands)
      end = std::copy_n(evaluate(each, item).begin(), each.type.lanes, end);
    return joined;
  }

  const Kernel& kernel_;
  std::vector<std::vector<Cell>> memory_;  // by variable; a private one has all work-items' copies in a row
  Items everyone_;
  unsigned rounds_ = 0;
};

}  // namespace

const std::vector<std::uint32_t>& input_words() {
  static const auto words = [] {
    std::vector<std::uint32_t> made((distinct_groups - 1) * input_stride + input_window);
    generate_range(std::span(made), 0, [](std::uint64_t index) { return random_word(index); });
    return made;
  }();
  return words;
}

std::vector<Bits> interpret(const Kernel& kernel) {
  std::vector<Bits> sums;
  for (unsigned number = 0; number < distinct_groups; ++number) Group(kernel, number).append_sums(sums);
  return sums;
}

}  // namespace clgauge::compiler
