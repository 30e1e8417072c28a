// The rows that check the tables' functions, a table to a row.
#include <algorithm>

#include "families/builtin/probe.hpp"
#include "families/builtin/sample.hpp"
#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

constexpr const char* calls_file = "builtin_calls.cl";

// One function at several widths, each with its own slot of results.
class CallProbe : public Probe {
 public:
  CallProbe(const Device& device, const Function& function, Flavour flavour, std::vector<unsigned> widths)
      : device_(device),
        sample_(function, flavour),
        widths_(std::move(widths)),
        operands_(buffer_with(device, sample_.operand_bytes())),
        results_(device, widths_.size() * slot_bytes),
        places_(device, lanes) {}

 private:
  [[nodiscard]] const Function& function() const { return sample_.function(); }
  [[nodiscard]] std::string call() const override { return function().call_at(1); }
  [[nodiscard]] std::string type_name() const override { return function().operands[0].type.name; }

  // PoCL 7.1's compiler aborts on a switch over many sub-group functions, which would hide them all.
  [[nodiscard]] bool needs_own_kernel() const override { return function().scope == Scope::sub_group; }

  [[nodiscard]] std::string code() const override {
    std::string text = fmt::format("typedef {} T;\n", type_name());
    if (function().is_collective())
      text += fmt::format("places[item] = PLACE_IN({});\n", function().group_kind());
    for (std::size_t slot = 0; slot < widths_.size(); ++slot) text += code_for(slot, widths_[slot]);
    return text;
  }

  [[nodiscard]] std::string code_for(std::size_t slot, unsigned width) const {
    const Function& f = function();
    // Without a condition at width 1, so that a compiler sees all work-items reach a collective function.
    std::string text = width == 1 ? "{\n" : fmt::format("if (item < LANES / {}) {{\n", width);
    for (std::size_t k = 0; k < f.operands.size(); ++k) {
      const char* type = f.operands[k].type.name;
      text += fmt::format("  const {} {} = vload{}(item, OPERAND({}, {}));\n", vector_name(type, width),
                          operand_names[k], width, type, k);
    }
    text += fmt::format("  {} other;\n  {} other_int;\n  global {}* results = RESULTS({});\n",
                        vector_name(f.operands[0].type.name, width), vector_name("int", width), f.result.name,
                        slot);
    const std::string call = f.call_at(width);
    if (call.find("results") != std::string::npos) return text + fmt::format("  {};\n}}\n", call);
    return text + fmt::format("  vstore{}(({})({}), item, results);\n}}\n", width,
                              vector_name(f.result.name, width), call);
  }

  void enqueue(cl::Kernel& kernel, const cl::CommandQueue& queue, std::size_t group_size) override {
    set_later_arguments(kernel, results_.buffer(), places_.buffer(), operands_);
    Launch{kernel, lanes, group_size}.enqueue(queue);
  }

  void poison() override {
    results_.poison();
    if (function().is_collective()) places_.poison();
  }

  Finding examine(std::size_t group_size) override {
    if (function().is_collective()) sample_.set_places(content_of<cl_uint>(device_, places_), group_size);
    const auto results = content_of<std::byte>(device_, results_);
    Finding finding;
    for (std::size_t slot = 0; slot < widths_.size() && finding.fault.empty(); ++slot) {
      const Finding found = sample_.examine(std::span(results).subspan(slot * slot_bytes), widths_[slot]);
      if (!found.fault.empty() || finding.doubt.empty()) finding = found;
    }
    return finding;
  }

  const Device& device_;
  Sample sample_;
  std::vector<unsigned> widths_;
  cl::Buffer operands_;
  Array<std::byte> results_;
  Array<cl_uint> places_;
};

// What a group's rows are split by, beside the size of their types.
enum class Split {
  none,    // scalars and ordinary values are all there is
  edges,   // no vector is wider than 4
  widths,  // the specification says nothing of edge values
  both
};

struct Group {
  const char *name, *description;
  Table* table;
  Values bits;
  Split split = Split::both;
  bool needs_newest_language = false;

  [[nodiscard]] bool has_widths() const { return split == Split::widths || split == Split::both; }
  [[nodiscard]] bool has_edges() const { return split == Split::edges || split == Split::both; }
};

class TableCheck : public ProbingWorkload {
 public:
  explicit TableCheck(Group group) : group_(std::move(group)) {}

 private:
  void prepare() override {
    const Target target = target_of(info());
    const Flavour flavour = group_.has_edges() && axis("edges") == 1 ? Flavour::edges : Flavour::ordinary;
    const bool is_wide = group_.has_widths() && axis("width") == 16;

    Probes probes;
    for (const Function& function : group_.table(target, static_cast<int>(axis("bits")))) {
      std::vector<unsigned> widths = is_wide ? std::vector{8U, 16U} : std::vector{1U, 2U, 3U, 4U};
      std::erase_if(widths, [&](unsigned width) { return !function.has_width(width); });
      if (!widths.empty()) probes.push_back(std::make_unique<CallProbe>(device(), function, flavour, widths));
    }
    set_up(calls_file, target.build_options(group_.needs_newest_language), std::move(probes));
  }

  Group group_;
};

std::vector<Group> groups() {
  const Values floats = {16, 32, 64}, all = {8, 16, 32, 64};
  return {
      {"arithmetic",
       "the floating-point operators, fma, sqrt, and the functions that round and split numbers",
       arithmetic_functions, floats},
      {"exponential", "exp, log, pow, roots, erf and gamma", exponential_functions, floats},
      {"trigonometric", "the trigonometric and hyperbolic functions", trigonometric_functions, floats},
      {"half", "the half_ functions", half_functions, {32}},
      {"native", "that the native_ functions build and run", native_functions, {32}, Split::widths},
      {"common", "clamp, mix, step and the other common functions", common_functions, floats},
      {"geometric", "dot, cross, length, distance and normalize", geometric_functions, floats, Split::edges},
      {"integer", "the integer operators and functions, division among them", integer_functions, all},
      {"later_integer", "ctz, bit fields and integer dot products", later_integer_functions, all, Split::both,
       true},
      {"relational", "comparisons, classification, select and shuffle", relational_functions, all},
      {"conversion", "the conversions to every type, in each rounding and saturated", conversion_functions,
       all},
      {"half_storage", "vload_half and vstore_half", half_storage_functions, {32, 64}},
      {"work_group", "the work-group functions", work_group_functions, floats, Split::none, true},
      {"sub_group", "the core sub-group functions", sub_group_functions, all, Split::none, true},
      {"sub_group_extensions",
       "the shuffles, votes, ballots, and clustered and non-uniform arithmetic of sub-groups",
       sub_group_extension_functions, all, Split::none, true}};
}

void add_table_checks(Family& family) {
  for (const Group& group : groups()) {
    Variant& variant = family.add<TableCheck>(
        group.name, fmt::format("Check {}, on types of `bits` bits.", group.description), group);
    variant.once().over("bits", {}, group.bits);
    if (group.has_widths()) variant.over("width", {4}, {16});
    // Last, so that the rows which share a program follow one another.
    if (group.has_edges()) variant.over("edges", {0, 1});
  }
}

const Registration table_checks("builtin", 1, {shared_file, calls_file}, add_table_checks);

}  // namespace
}  // namespace clgauge::builtin
