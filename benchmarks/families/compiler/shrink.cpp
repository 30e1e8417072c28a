// Each question to the driver costs a build, so the large cuts come first, and the interpreter weeds out
// those that would leave the kernel without a defined answer.
#include "families/compiler/shrink.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "families/compiler/interpret.hpp"
#include "families/compiler/print.hpp"

namespace clgauge::compiler {
namespace {

struct Position {
  Block* block;
  Block::iterator statement;
};

// In the order of the source, so that a cut renumbers only what follows it.
std::vector<Position> statements_in(Block& block) {
  std::vector<Position> found;
  for (auto statement = block.begin(); statement != block.end(); ++statement) {
    found.push_back({&block, statement});
    for (Block* inner : {&statement->body, &statement->otherwise}) {
      for (const Position& position : statements_in(*inner)) found.push_back(position);
    }
  }
  return found;
}

// Outer ones first.
std::vector<Expression*> values_in(Block& block) {
  std::vector<Expression*> found;
  for (const Position& position : statements_in(block)) {
    for (Expression& value : position.statement->values) found.push_back(&value);
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (Expression& operand : found[i]->operands) found.push_back(&operand);
  }
  return found;
}

// Whether it has a break or a continue that belongs to a loop around it.
bool jumps_out(const Block& block) {
  return std::ranges::any_of(block, [](const Statement& each) {
    if (each.kind == Statement::Kind::branch) return jumps_out(each.body) || jumps_out(each.otherwise);
    return each.kind == Statement::Kind::break_loop || each.kind == Statement::Kind::continue_loop;
  });
}

std::optional<std::vector<Bits>> answer_of(const Kernel& kernel) {
  try {
    return interpret(kernel);
  } catch (const Undefined&) {
    return std::nullopt;
  }
}

Kernel without_statement(Kernel kernel, std::size_t number) {
  const Position position = statements_in(kernel.body)[number];
  position.block->erase(position.statement);
  return kernel;
}

// A branch or a loop gives way to its body.
Kernel unwrapped(Kernel kernel, std::size_t number) {
  const auto [block, statement] = statements_in(kernel.body)[number];
  const Block body = statement->body;
  if (!body.empty() && !jumps_out(body)) block->insert(block->erase(statement), body.begin(), body.end());
  return kernel;
}

// What could stand in its place, the simplest first.
std::vector<Expression> simpler_than(const Expression& value) {
  std::vector<Expression> options;
  if (!value.operands.empty() && !value.type.is_struct) options.push_back(constant(1, value.type));
  for (const Expression& operand : value.operands) {
    if (operand.type == value.type && operand.kind != Expression::Kind::constant) options.push_back(operand);
  }
  return options;
}

class Shrinker {
 public:
  Shrinker(Kernel failing, std::function<bool(const Kernel&)> still_fails, std::function<bool()> has_time)
      : best_(std::move(failing)), still_fails_(std::move(still_fails)), has_time_(std::move(has_time)) {
    asked_.insert(source_of(best_));
  }

  Kernel smallest() {
    do {
      has_shrunk_ = false;
      for (std::size_t run = statement_count(); run > 0; run = std::min(run, statement_count()) / 2)
        remove_runs(run);
      for (std::size_t number = statement_count(); number > 0 && has_time_(); --number)
        keep_if_failing(unwrapped(best_, number - 1));
      simplify_values();
    } while (has_shrunk_ && has_time_());
    return best_;
  }

 private:
  std::size_t statement_count() { return statements_in(best_.body).size(); }

  bool keep_if_failing(Kernel candidate) {
    if (!has_time_() || !asked_.insert(source_of(candidate)).second) return false;
    if (!answer_of(candidate) || !still_fails_(candidate)) return false;
    best_ = std::move(candidate);
    return has_shrunk_ = true;
  }

  // From the end, since a store or a barrier can go only after the reads that need it.
  void remove_runs(std::size_t length) {
    for (std::size_t end = statement_count(); end > 0 && has_time_();) {
      const std::size_t begin = end - std::min(end, length);
      Kernel candidate = best_;
      for (; end > begin && has_time_(); --end) {
        Kernel shorter = without_statement(candidate, end - 1);
        if (answer_of(shorter)) candidate = std::move(shorter);
      }
      keep_if_failing(std::move(candidate));
    }
  }

  void simplify_values() {
    for (std::size_t number = 0; number < values_in(best_.body).size() && has_time_(); ++number) {
      for (const Expression& simpler : simpler_than(*values_in(best_.body)[number])) {
        Kernel candidate = best_;
        *values_in(candidate.body)[number] = simpler;
        if (keep_if_failing(std::move(candidate))) break;
      }
    }
  }

  Kernel best_;
  std::function<bool(const Kernel&)> still_fails_;
  std::function<bool()> has_time_;
  std::set<std::string> asked_;
  bool has_shrunk_ = false;
};

}  // namespace

Kernel shrink(Kernel failing, const std::function<bool(const Kernel&)>& still_fails,
              const std::function<bool()>& has_time) {
  return Shrinker(std::move(failing), still_fails, has_time).smallest();
}

}  // namespace clgauge::compiler
