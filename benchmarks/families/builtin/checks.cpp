// The rows that check the tables' functions, a table to a row.
#include "families/builtin/call_probe.hpp"
#include "families/builtin/known_faults.hpp"

namespace clgauge::builtin {
namespace {

// What a group's rows are split by, beside the size of their types.
enum Split {
  by_nothing = 0,
  by_width = 1,  // without it, no vector is wider than 4
  by_edges = 2,  // without it, the specification says nothing of edge values
  by_both = by_width | by_edges
};

struct Group {
  const char *name, *description;
  Table* table;
  Values bits, more_bits;  // the second are for --full
  Split split = by_both;
};

class TableCheck : public ProbingWorkload {
 public:
  explicit TableCheck(Group group) : group_(std::move(group)) {}

 private:
  [[nodiscard]] bool is_split(Split by) const { return (group_.split & by) != 0; }

  [[nodiscard]] std::vector<unsigned> widths() const {
    if (!is_split(by_width)) return {1, 2, 3, 4};
    if (axis("width") == 1) return {1};
    if (axis("width") == 4) return {1, 4};
    return axis("width") == 3 ? std::vector{2U, 3U} : std::vector{8U, 16U};
  }

  void prepare() override {
    const Target target = target_of(info());
    const Flavour flavour = is_split(by_edges) && axis("edges") == 1 ? Flavour::edges : Flavour::ordinary;
    const Functions functions = group_.table(target, static_cast<int>(axis("bits")));
    set_up(calls_file, build_options_for(group_.table, target),
           call_probes(device(), excusing_known_faults(functions, info().platform_name), flavour, widths()));
  }

  Group group_;
};

std::vector<Group> groups() {
  // clang-format off
  return {
      {"arithmetic", "the floating-point operators, fma, sqrt, and the functions that round and split numbers",
       arithmetic_functions, {16, 32, 64}, {}},
      {"exponential", "exp, log, pow, roots, erf and gamma",
       exponential_functions, {32, 64}, {16}},
      {"trigonometric", "the trigonometric and hyperbolic functions",
       trigonometric_functions, {32, 64}, {16}},
      {"half", "the half_ functions",
       half_functions, {32}, {}},
      {"native", "that the native_ functions build and run",
       native_functions, {32}, {}, by_width},
      {"relaxed", "common math under -cl-fast-relaxed-math",
       relaxed_functions, {32}, {}, by_width},
      {"common", "clamp, mix, step and the other common functions",
       common_functions, {32, 64}, {16}},
      {"geometric", "dot, cross, length, distance and normalize",
       geometric_functions, {32, 64}, {16}, by_edges},
      {"integer", "the integer operators and functions, division among them",
       integer_functions, {8, 16, 32, 64}, {}},
      {"later_integer", "ctz, bit fields and integer dot products",
       later_integer_functions, {8, 32}, {16, 64}},
      {"relational", "comparisons, classification, select and shuffle",
       relational_functions, {32, 64}, {8, 16}},
      {"conversion", "the conversions to every type, plain and saturated",
       conversion_functions, {8, 16, 32, 64}, {}},
      {"rounding", "the conversions that name their rounding",
       rounding_functions, {32}, {8, 16, 64}},
      {"half_storage", "vload_half and vstore_half",
       half_storage_functions, {32}, {64}},
      {"everyday", "the commonest functions of those tables, by default in a width that their own rows lack",
       everyday_functions, {32}, {}},
      {"work_group", "the work-group functions",
       work_group_functions, {32}, {16, 64}, by_nothing},
      {"sub_group", "the core sub-group functions",
       sub_group_functions, {32}, {8, 16, 64}, by_nothing},
      {"sub_group_exchange", "the shuffles, votes and ballots of sub-groups",
       sub_group_exchange_functions, {32}, {8, 16, 64}, by_nothing},
      {"sub_group_arithmetic", "the clustered and non-uniform arithmetic of sub-groups",
       sub_group_arithmetic_functions, {}, {8, 16, 32, 64}, by_nothing}};
  // clang-format on
}

// A GPU's library works out a vector lane by lane, with each lane's code inlined. That checks little more
// than the scalar does and takes up to five times as long to build, so there only the everyday functions get
// vectors.
std::uint64_t default_width(const Group& group, const DeviceInfo& device) {
  return group.table == everyday_functions ? device.by_shape(4, 3) : device.by_shape(1, 4);
}

void add_table_checks(Family& family) {
  for (const Group& group : groups()) {
    Variant& variant = family.add<TableCheck>(
        group.name, fmt::format("Check {}, on types of `bits` bits.", group.description), group);
    variant.check_only().over("bits", group.bits, group.more_bits);
    if ((group.split & by_width) != 0)
      variant.over("width", {default_width(group, family.device())}, {3, 4, 16});
    // Last, so that the rows which share a program follow one another.
    if ((group.split & by_edges) != 0) variant.over("edges", {0, 1});
  }
}

const Registration table_checks("builtin", 2, {shared_file, calls_file}, add_table_checks);

}  // namespace
}  // namespace clgauge::builtin
