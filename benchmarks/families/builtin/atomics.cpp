// The atomic functions, with many work-items at each cell of global or local memory.
#include <algorithm>
#include <cmath>

#include "families/builtin/history.hpp"
#include "families/builtin/inputs.hpp"
#include "families/builtin/probe.hpp"

namespace clgauge::builtin {
namespace {

constexpr const char* atomics_file = "builtin_atomics.cl";

// What an operation leaves in a cell that held `old`. All are bit patterns, and surplus bits do not matter.
using Pattern = std::uint64_t;
using Update = Pattern (*)(Pattern old, Pattern x, Pattern y, const Type& type);

#define LEAVES(...)                                                                         \
  +[]([[maybe_unused]] Pattern old, [[maybe_unused]] Pattern x, [[maybe_unused]] Pattern y, \
      [[maybe_unused]] const Type& type) -> Pattern { return __VA_ARGS__; }

constexpr Update exchanging = LEAVES(x), comparing = LEAVES(old == y ? x : old);

// Those that take one operand, and have the same name after atomic_, atom_ and atomic_fetch_.
constexpr std::pair<const char*, Update> fetching_updates[] = {
    {"add", LEAVES(old + x)},
    {"sub", LEAVES(old - x)},
    {"and", LEAVES(old & x)},
    {"or", LEAVES(old | x)},
    {"xor", LEAVES(old ^ x)},
    {"min", LEAVES(type.decode(x) < type.decode(old) ? x : old)},
    {"max", LEAVES(type.decode(x) > type.decode(old) ? x : old)}};

struct Atomic {
  std::string statement;  // OpenCL C in `cell`, x and y, which leaves in y what the cell held
  Update update;
  bool is_alone = false;  // not one operation, so only one work-item of each cell may call it
};

// Where the cells are, and of what.
struct Cells {
  Type type;
  bool is_local;
  bool is_c11;

  [[nodiscard]] const char* space() const { return is_local ? "local" : "global"; }
  [[nodiscard]] std::string name() const {
    return fmt::format("{} {}{}", space(), is_c11 ? "atomic_" : "", type.name);
  }
};

// Few, so that comparisons often succeed, and in pairs that differ only in one half.
Operand few_values(const Type& type) {
  return {type, [=](std::uint64_t index) {
            const Pattern choice = random_pattern(index);
            return type.decode((choice & 1) << (type.bits - 1) | (choice & 2));
          }};
}

class AtomicProbe : public Probe {
 public:
  AtomicProbe(const Device& device, Atomic atomic, const Cells& cells)
      : device_(device),
        atomic_(std::move(atomic)),
        cells_(cells),
        olds_(device, lanes * type().bytes()),
        ends_(device, lanes * type().bytes()) {
    const Operand operand = atomic_.update == comparing ? few_values(type()) : any_of(type());
    // The third operand is each cell's first value.
    inputs_ = ordinary_inputs({operand, operand, operand});
    operands_ = buffer_with(device, bytes_of(inputs_, {operand, operand, operand}));
  }

 private:
  [[nodiscard]] const Type& type() const { return cells_.type; }
  [[nodiscard]] std::string call() const override { return atomic_.statement; }
  [[nodiscard]] std::string type_name() const override { return cells_.name(); }

  [[nodiscard]] std::string code() const override {
    return fmt::format("CONTEND({}, {}, {}, {}, {});\n", type().name, cells_.name(), cells_.space(),
                       atomic_.is_alone ? "is_first" : "true", call());
  }

  void enqueue(cl::Kernel& kernel, const cl::CommandQueue& queue, std::size_t group_size) override {
    if (!cells_.is_local)
      queue.enqueueCopyBuffer(operands_, ends_.buffer(), 2 * slot_bytes, 0, ends_.bytes());
    set_later_arguments(kernel, olds_.buffer(), ends_.buffer(), operands_, cl_int{cells_.is_local});
    Launch{kernel, lanes, group_size}.enqueue(queue);
  }

  void poison() override {
    olds_.poison();
    ends_.poison();
  }

  Finding examine(std::size_t group_size) override {
    const auto olds = content_of<std::byte>(device_, olds_), ends = content_of<std::byte>(device_, ends_);
    const auto& [xs, ys, starts] = inputs_;
    const std::size_t cell_count = lanes / group_size;
    for (std::size_t cell = 0; cell < cell_count; ++cell) {
      const auto item_at = [&](std::size_t k) {
        return cells_.is_local ? cell * group_size + k : k * cell_count + cell;
      };
      std::vector<Step> steps;
      for (std::size_t k = 0; k < (atomic_.is_alone ? 1 : group_size); ++k) {
        steps.push_back(step_from(type().load(olds, item_at(k)), item_at(k)));
      }
      const Real end = type().load(ends, cell);
      const auto wrong = misfit(starts[cell], steps, end);
      if (!wrong) continue;

      const std::size_t k = std::min(*wrong, steps.size() - 1);
      return {fmt::format(
          "wrong answer: {} on {}, x = {}, y = {}, gives {}, and no order of the {} calls on that cell takes "
          "it from {} to {}",
          call(), type_name(), type().text(xs[item_at(k)]), type().text(ys[item_at(k)]),
          type().text(steps[k].before), steps.size(), type().text(starts[cell]), type().text(end))};
    }
    return {};
  }

  [[nodiscard]] Step step_from(Real old, std::size_t item) const {
    const Type& t = type();
    if (std::isnan(old)) return {INFINITY, INFINITY};  // just as wrong, and it can be sorted
    return {old, t.decode(atomic_.update(t.encode(old), t.encode(inputs_[0][item]),
                                         t.encode(inputs_[1][item]), t))};
  }

  const Device& device_;
  Atomic atomic_;
  Cells cells_;
  Inputs inputs_;
  cl::Buffer operands_;
  Array<std::byte> olds_, ends_;
};

// OpenCL C 1.1's atomic_ functions, and the extensions' atom_.
std::vector<Atomic> classic_atomics(const Target& target, const Cells& cells) {
  const int bits = cells.type.bits;
  if (cells.type.is_floating()) {
    if (bits != 32) return {};
    return {{"y = atomic_xchg(cell, x)", exchanging}};
  }
  const std::string extension = bits == 64 ? "cl_khr_int64" : fmt::format("cl_khr_{}_int32", cells.space());
  std::vector<Atomic> atomics;
  const auto add = [&](const std::string& call, Update update, bool is_base) {
    if (bits == 32) atomics.push_back({"y = atomic_" + call, update});
    if (target.has(extension + (is_base ? "_base_atomics" : "_extended_atomics")))
      atomics.push_back({"y = atom_" + call, update});
  };
  for (const auto& [text, update] : fetching_updates) {
    const std::string name = text;
    add(name + "(cell, x)", update, name == "add" || name == "sub");
  }
  add("inc(cell)", LEAVES(old + 1), true);
  add("dec(cell)", LEAVES(old - 1), true);
  add("xchg(cell, x)", exchanging, true);
  add("cmpxchg(cell, y, x)", comparing, true);
  return atomics;
}

// Those of OpenCL C 2.0. `suffix` follows each name; `order` and `orders` follow the operands.
void add_c11_atomics(std::vector<Atomic>& atomics, const Type& type, const char* suffix,
                     const std::string& order, const std::string& orders) {
  const auto call = [&](const std::string& name, const char* operands) {
    return fmt::format("atomic_{}{}(cell{}{})", name, suffix, operands,
                       name.starts_with("compare") ? orders : order);
  };
  atomics.push_back({"y = " + call("load", ""), LEAVES(old)});
  atomics.push_back({"y = " + call("exchange", ", x"), exchanging});
  atomics.push_back({fmt::format("(y = {}, {})", call("load", ""), call("store", ", x")), exchanging, true});
  if (type.is_floating()) return;
  for (const auto& [name, update] : fetching_updates)
    atomics.push_back({"y = " + call(std::string("fetch_") + name, ", x"), update});
  atomics.push_back({call("compare_exchange_strong", ", &y, x"), comparing});
  atomics.push_back({fmt::format("RETRIED({})", call("compare_exchange_weak", ", &y, x")), comparing});
}

std::vector<Atomic> c11_atomics(const Target& target, const Cells& cells) {
  const bool has_device_scope = target.has("__opencl_c_atomic_scope_device");
  const bool has_type = cells.type.bits == 32 || (target.has("cl_khr_int64_base_atomics") &&
                                                  target.has("cl_khr_int64_extended_atomics"));
  if (!target.has_opencl_c_2() || !has_type || !(cells.is_local || has_device_scope)) return {};

  std::vector<Atomic> atomics;
  const std::string relaxed = ", memory_order_relaxed";
  const std::string order =
      relaxed + (cells.is_local ? ", memory_scope_work_group" : ", memory_scope_device");
  add_c11_atomics(atomics, cells.type, "_explicit", order, relaxed + order);
  if (has_device_scope && target.has("__opencl_c_atomic_order_seq_cst"))
    add_c11_atomics(atomics, cells.type, "", "", "");
  return atomics;
}

class AtomicCheck : public ProbingWorkload {
 public:
  explicit AtomicCheck(bool is_c11) : is_c11_(is_c11) {}

 private:
  void prepare() override {
    const Target target = target_of(info());
    const int bits = static_cast<int>(axis("bits"));
    Probes probes;
    for (const Type& type : target.numbers(bits)) {
      for (const bool is_local : {false, true}) {
        const Cells cells = {type, is_local, is_c11_};
        for (const Atomic& atomic : is_c11_ ? c11_atomics(target, cells) : classic_atomics(target, cells)) {
          probes.push_back(std::make_unique<AtomicProbe>(device(), atomic, cells));
        }
      }
    }
    set_up(atomics_file,
           fmt::format("{} -DWORD={}", target.build_options(is_c11_), Type::integer(bits, false).name),
           std::move(probes));
  }

  bool is_c11_;
};

void add_atomic_checks(Family& family) {
  const auto add = [&](const char* name, const char* which, bool is_c11, const Values& bits) {
    const auto description = fmt::format("Check {}, under contention, on types of `bits` bits.", which);
    family.add<AtomicCheck>(name, description, is_c11).check_only().over("bits", bits, {32, 64});
  };
  add("atomic", "the atomic functions of OpenCL C 1.2", false, {32, 64});
  add("atomic_c11", "the atomic functions of OpenCL C 2.0", true, {32});
}

const Registration atomic_checks("builtin", 0, {atomics_file}, add_atomic_checks);

}  // namespace
}  // namespace clgauge::builtin
