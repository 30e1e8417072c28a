// What shipping drivers are known to get wrong. docs/driver-faults.md shows each fault by itself.
//
// Such a driver would fail a table's row for ever, and the row could tell of no new fault. So on that driver
// alone, the row lets exactly this fault pass, and a row of the family known_fault checks it instead.
#pragma once

#include <string_view>
#include <vector>

#include "families/builtin/tables.hpp"

namespace clgauge::builtin {

struct KnownFault {
  using Names = std::vector<std::string_view>;

  const char* name;
  Names platforms;
  std::vector<Table*> tables;
  Names calls;  // how they begin
  Names types;  // of x; none means all

  // What passes in place of the right answer. Null if the function does not build, or is never right.
  Answer (*excuse)(const Answer& right, const Arguments&) = nullptr;

  [[nodiscard]] bool affects(const Function& function) const;
};

namespace platform {
constexpr std::string_view pocl = "Portable Computing Language", nvidia = "NVIDIA CUDA",
                           intel_cpu = "Intel(R) OpenCL", rusticl = "rusticl";
}

const std::vector<KnownFault>& known_faults();

// The same functions, with each of the platform's faults let pass, but for `checked`.
Functions excusing_known_faults(Functions functions, std::string_view platform_name,
                                const KnownFault* checked = nullptr);

}  // namespace clgauge::builtin
