// The functions that the work-items of a work-group or a sub-group call together.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "families/builtin/inputs.hpp"
#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

// Operands on which no order of a group's operations overflows or rounds.
Operand addends(const Type& type) {
  if (!type.is_floating()) return between(type, std::ceil(type.lowest() / 128), std::ceil(type.max() / 128));
  return {type, between(Type::integer(32, true), -16, 16).ordinary};
}

Operand factors(const Type& type) {
  return {type, [=](std::uint64_t index) -> Real {
            if (index % 29 == 0) return 3;
            return type.is_signed() && random_pattern(index) % 2 == 0 ? -1 : 1;
          }};
}

// Predicates on which a whole group often agrees. Any value but 0 is true, and half of the groups get such.
Operand mostly(bool truth, const Type& type) {
  return {type, [=](std::uint64_t index) -> Real {
            const std::uint64_t true_value = index < lanes / 2 ? 1 : 1 + index % 4;
            return (random_pattern(index) % 64 != 0) == truth ? true_value : 0;
          }};
}

Operand mostly_true(const Type& type) { return mostly(true, type); }
Operand mostly_false(const Type& type) { return mostly(false, type); }

struct Operation {
  const char* name;
  Answer (*combine)(const Arguments&);
  Real (*identity)(const Type&);
  Operand (*operand)(const Type&) = any_of;
};

Real zero(const Type& /*type*/) { return 0; }
Real one(const Type& /*type*/) { return 1; }
Real all_ones(const Type& type) { return type.decode(~std::uint64_t{0}); }
Real top(const Type& type) { return type.is_floating() ? INFINITY : type.max(); }
Real bottom(const Type& type) { return type.is_floating() ? -top(type) : type.lowest(); }

constexpr Operation core_operations[] = {
    {"add", IS(x + y), zero, addends}, {"min", IS(std::min(x, y)), top}, {"max", IS(std::max(x, y)), bottom}};
constexpr Operation multiplication = {"mul", IS(x* y), one, factors};
constexpr Operation bitwise_operations[] = {
    {"and", IS(type.decode(type.encode(x) & type.encode(y))), all_ones},
    {"or", IS(type.decode(type.encode(x) | type.encode(y))), zero},
    {"xor", IS(type.decode(type.encode(x) ^ type.encode(y))), zero}};
constexpr Operation logical_and = {"logical_and", IS(x != 0 && y != 0), one, mostly_true};
constexpr Operation logical_or = {"logical_or", IS(x != 0 || y != 0), zero, mostly_false};
constexpr Operation logical_xor = {"logical_xor", IS((x != 0) != (y != 0)), zero, mostly_true};

// Whether `peer` counts toward the result of `lane`.
using Reach = bool (*)(std::size_t peer, std::size_t lane);

constexpr Reach whole_group = [](std::size_t, std::size_t) { return true; };
constexpr Reach up_to_self = [](std::size_t peer, std::size_t lane) { return peer <= lane; };
constexpr Reach before_self = [](std::size_t peer, std::size_t lane) { return peer < lane; };
constexpr Reach same_cluster = [](std::size_t peer, std::size_t lane) { return peer / 4 == lane / 4; };

// IF_ACTIVE in builtin_calls.cl.
bool is_active(std::size_t lane) { return lane % 3 != 0; }

Formula folded(const Operation& operation, Reach reach, bool diverges = false) {
  return [=](const Arguments& in) {
    Real total = operation.identity(in.type);
    for (std::size_t peer = 0; peer < in.xs.size(); ++peer) {
      if (!reach(peer, in.lane) || (diverges && !is_active(peer))) continue;
      total = operation.combine({total, in.xs[peer], 0, in.type, {}, {}, 0}).value;
    }
    const bool has_cluster = reach != same_cluster || in.lane / 4 < in.xs.size() / 4;
    return Answer(total).either_zero().only_if(has_cluster && (!diverges || is_active(in.lane)));
  };
}

// A work-item that does not exist has no value to give.
Answer value_of(const Arguments& in, std::size_t peer) {
  return peer < in.xs.size() ? in.xs[peer] : Answer(0).only_if(false);
}

Real true_ones(std::span<const Real> xs, std::size_t first) {
  return std::count_if(xs.begin(), xs.begin() + static_cast<std::ptrdiff_t>(first),
                       [](Real x) { return x > 0; });
}

// The first or the last work-item whose value is positive.
Answer positive_end(std::span<const Real> xs, bool is_last) {
  Answer found = Answer(0).only_if(false);
  for (std::size_t peer = 0; peer < xs.size(); ++peer) {
    if (xs[peer] > 0 && (is_last || !found.is_defined)) found = peer;
  }
  return found;
}

class Collectives {
 public:
  explicit Collectives(Scope scope)
      : scope_(scope), prefix_(scope == Scope::sub_group ? "sub_group_" : "work_group_") {}

  void add(const std::string& call, const Operand& operand, const Formula& formula) {
    functions.push_back({call, operand.type, {operand}, formula, exact, scope_, {1}});
  }

  void add_folds(const Operation& operation, const Type& type, bool diverges) {
    for (const auto& [kind, reach] : {std::pair("reduce", whole_group),
                                      {"scan_inclusive", up_to_self},
                                      {"scan_exclusive", before_self}}) {
      const std::string call =
          applied(fmt::format("{}{}", diverges ? "non_uniform_" : "", kind), operation, "x");
      add(diverges ? "IF_ACTIVE(" + call + ")" : call, operation.operand(type),
          folded(operation, reach, diverges));
    }
  }

  void add_clustered(const Operation& operation, const Type& type) {
    add("IF_CLUSTERS(" + applied("clustered_reduce", operation, "x, 4") + ")", operation.operand(type),
        folded(operation, same_cluster));
  }

  // Those that work-groups and sub-groups have alike.
  void add_core(const Type& type) {
    for (const Operation& operation : core_operations) add_folds(operation, type, false);
    const char* middle = scope_ == Scope::sub_group ? "MEMBERS / 2" : "get_local_size(0) / 2";
    add(fmt::format("{}broadcast(x, {})", prefix_, middle), any_of(type), IS(xs[xs.size() / 2]));
    if (!is_int(type)) return;
    add(prefix_ + "all(x) != 0", mostly_true(type), folded(logical_and, whole_group));
    add(prefix_ + "any(x) != 0", mostly_false(type), folded(logical_or, whole_group));
  }

  static bool is_int(const Type& type) { return type.bits == 32 && type.kind == Type::Kind::signed_integer; }

  Functions functions;

 private:
  [[nodiscard]] std::string applied(const std::string& kind, const Operation& operation,
                                    const char* arguments) const {
    const bool is_truth = std::string_view(operation.name).starts_with("logical");
    return fmt::format("{}{}_{}({}){}", prefix_, kind, operation.name, arguments, is_truth ? " != 0" : "");
  }

  Scope scope_;
  std::string prefix_;
};

std::vector<Operation> extended_operations(const Type& type) {
  std::vector<Operation> operations(std::begin(core_operations), std::end(core_operations));
  operations.push_back(multiplication);
  if (!type.is_floating())
    operations.insert(operations.end(), std::begin(bitwise_operations), std::end(bitwise_operations));
  if (Collectives::is_int(type)) operations.insert(operations.end(), {logical_and, logical_or, logical_xor});
  return operations;
}

struct SubGroupLine {
  const char *extension, *call;  // the first follows cl_khr_subgroup_
  Answer (*formula)(const Arguments&);
  Operand (*operand)(const Type&) = any_of;
};

constexpr SubGroupLine lines_for_any_type[] = {
    {"shuffle", "sub_group_shuffle(x, (MEMBER * 5 + 1) % MEMBERS)", IS(xs[(lane * 5 + 1) % xs.size()])},
    {"shuffle", "sub_group_shuffle_xor(x, 3)", IS(value_of(arguments, lane ^ 3))},
    {"shuffle_relative", "sub_group_shuffle_up(x, 2)", IS(value_of(arguments, lane - 2))},
    {"shuffle_relative", "sub_group_shuffle_down(x, 2)", IS(value_of(arguments, lane + 2))},
    {"rotate", "sub_group_rotate(x, 1)", IS(value_of(arguments, lane + 1))},
    {"rotate", "IF_CLUSTERS(sub_group_clustered_rotate(x, 1, 4))",
     IS(value_of(arguments, lane / 4 * 4 + (lane + 1) % 4).only_if(xs.size() >= 4))},
    {"ballot", "IF_ACTIVE(sub_group_broadcast_first(x))",
     IS(value_of(arguments, 1).only_if(is_active(lane)))},
    {"ballot", "IF_ACTIVE(sub_group_non_uniform_broadcast(x, 2))",
     IS(value_of(arguments, 2).only_if(is_active(lane)))},
    {"non_uniform_vote", "sub_group_non_uniform_all_equal(x) != 0",
     IS(std::equal(xs.begin() + 1, xs.end(), xs.begin())), mostly_false}};

constexpr SubGroupLine lines_for_int[] = {
    {"non_uniform_vote", "IF_ACTIVE(sub_group_elect() != 0)", IS(lane == 1)},
    {"non_uniform_vote", "IF_ACTIVE(sub_group_non_uniform_all(x) != 0)",
     IS(folded(logical_and, whole_group, true)(arguments)), mostly_true},
    {"non_uniform_vote", "IF_ACTIVE(sub_group_non_uniform_any(x) != 0)",
     IS(folded(logical_or, whole_group, true)(arguments)), mostly_false},
    {"ballot", "sub_group_ballot(x > 0).x >> MEMBER % 32 & 1", IS(xs[lane % 32] > 0)},
    {"ballot", "sub_group_inverse_ballot(sub_group_ballot(x > 0)) != 0", IS(x > 0)},
    {"ballot", "sub_group_ballot_bit_extract(sub_group_ballot(x > 0), MEMBER / 2) != 0",
     IS(xs[lane / 2] > 0)},
    {"ballot", "sub_group_ballot_bit_count(sub_group_ballot(x > 0))", IS(true_ones(xs, xs.size()))},
    {"ballot", "sub_group_ballot_inclusive_scan(sub_group_ballot(x > 0))", IS(true_ones(xs, lane + 1))},
    {"ballot", "sub_group_ballot_exclusive_scan(sub_group_ballot(x > 0))", IS(true_ones(xs, lane))},
    {"ballot", "sub_group_ballot_find_lsb(sub_group_ballot(x > 0))", IS(positive_end(xs, false))},
    {"ballot", "sub_group_ballot_find_msb(sub_group_ballot(x > 0))", IS(positive_end(xs, true))},
    {"ballot", "sub_group_ballot_find_lsb(get_sub_group_eq_mask())", IS(lane)},
    {"ballot", "sub_group_ballot_bit_count(get_sub_group_lt_mask())", IS(lane)},
    {"ballot", "sub_group_ballot_bit_count(get_sub_group_le_mask())", IS(lane + 1)},
    {"ballot", "sub_group_ballot_bit_count(get_sub_group_gt_mask())", IS(xs.size() - lane - 1)},
    {"ballot", "sub_group_ballot_bit_count(get_sub_group_ge_mask())", IS(xs.size() - lane)}};

bool has_sub_groups(const Target& target) {
  return target.has("cl_khr_subgroups") || target.has("__opencl_c_subgroups") ||
         target.has("cl_intel_subgroups");
}

bool has_sub_group(const Target& target, const std::string& extension) {
  return has_sub_groups(target) && target.has("cl_khr_subgroup_" + extension);
}

}  // namespace

Functions work_group_functions(const Target& target, int bits) {
  if (!target.has("__opencl_c_work_group_collective_functions")) return {};
  Collectives table(Scope::work_group);
  for (const Type& type : target.numbers(bits)) {
    if (bits < 32 && !type.is_floating()) continue;
    table.add_core(type);
    table.add("work_group_broadcast(x, get_local_size(0) - 1, 0)", any_of(type), IS(xs.back()));
    table.add("work_group_broadcast(x, get_local_size(0) - 1, 0, 0)", any_of(type), IS(xs.back()));
  }
  return table.functions;
}

Functions sub_group_functions(const Target& target, int bits) {
  if (!has_sub_groups(target)) return {};
  Collectives table(Scope::sub_group);
  for (const Type& type : target.numbers(bits)) {
    if (bits >= 32 || type.is_floating() || has_sub_group(target, "extended_types")) table.add_core(type);
    if (Collectives::is_int(type)) table.add("get_sub_group_size()", any_of(type), IS(xs.size()));
  }
  return table.functions;
}

Functions sub_group_exchange_functions(const Target& target, int bits) {
  Collectives table(Scope::sub_group);
  for (const Type& type : target.numbers(bits)) {
    const auto add = [&](std::span<const SubGroupLine> lines) {
      for (const SubGroupLine& line : lines) {
        if (has_sub_group(target, line.extension)) table.add(line.call, line.operand(type), line.formula);
      }
    };
    add(lines_for_any_type);
    if (Collectives::is_int(type)) add(lines_for_int);
  }
  return table.functions;
}

Functions sub_group_arithmetic_functions(const Target& target, int bits) {
  Collectives table(Scope::sub_group);
  for (const Type& type : target.numbers(bits)) {
    for (const Operation& operation : extended_operations(type)) {
      if (has_sub_group(target, "non_uniform_arithmetic")) table.add_folds(operation, type, true);
      if (has_sub_group(target, "clustered_reduce")) table.add_clustered(operation, type);
    }
  }
  return table.functions;
}

}  // namespace clgauge::builtin
