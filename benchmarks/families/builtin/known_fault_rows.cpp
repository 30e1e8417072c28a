// A row for each fault that the tables' rows let pass, which says whether a driver has it.
#include <fmt/ranges.h>

#include <algorithm>

#include "families/builtin/call_probe.hpp"
#include "families/builtin/known_faults.hpp"

namespace clgauge::builtin {
namespace {

Functions affected_by(const KnownFault& fault, const Target& target) {
  Functions functions;
  for (Table* table : fault.tables) {
    for (const int bits : {8, 16, 32, 64}) {
      for (const Function& function : table(target, bits)) {
        if (fault.affects(function)) functions.push_back(function);
      }
    }
  }
  return functions;
}

class FaultCheck : public ProbingWorkload {
 public:
  explicit FaultCheck(const KnownFault* fault) : fault_(fault) {}

 private:
  void prepare() override {
    const Target target = target_of(info());
    const Functions functions =
        excusing_known_faults(affected_by(*fault_, target), info().platform_name, fault_);
    // A collective function's own operands keep it from overflowing.
    const Flavour flavour =
        std::ranges::any_of(functions, &Function::is_collective) ? Flavour::ordinary : Flavour::edges;
    set_up(calls_file, build_options_for(fault_->tables.front(), target),
           call_probes(device(), functions, flavour, {1, 2, 3, 4}));
  }

  const KnownFault* fault_;
};

void add_fault_rows(Family& family) {
  for (const KnownFault& fault : known_faults()) {
    const auto description = fmt::format("Look for a fault that the `builtin` rows let pass on {}.",
                                         fmt::join(fault.platforms, " and "));
    family.add<FaultCheck>(fault.name, description, &fault).check_only().spare();
  }
}

const Registration fault_rows("known_fault", 1, {shared_file, calls_file}, add_fault_rows);

}  // namespace
}  // namespace clgauge::builtin
