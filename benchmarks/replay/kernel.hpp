// The user's own kernels: --kernel=FILE, and --kernel=DIR for all workload files in a folder.
#pragma once

#include <deque>

#include "measure/family.hpp"
#include "replay/settings.hpp"

namespace clgauge::replay {

struct Request {
  std::vector<std::string> files;
  KernelSettings flags;
  std::filesystem::path save_binary;
  bool is_recorded = false;  // then code that does not build makes failed rows, and is no bad usage
};

// A family `kernel/<name>` for each kernel, and the work of --save_binary. Throws UsageError, also if
// that file or one of `outputs` is among those that a kernel is read from.
std::deque<Family> families(const Request& request, std::vector<std::filesystem::path> outputs,
                            const DeviceInfo& device);

}  // namespace clgauge::replay
