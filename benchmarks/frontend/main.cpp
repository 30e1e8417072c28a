#include <csignal>

#include "frontend/options.hpp"
#include "frontend/selection.hpp"
#include "frontend/suite.hpp"
#include "frontend/turn_server.hpp"
#include "measure/trials.hpp"
#include "opencl/device_choice.hpp"
#include "opencl/drivers.hpp"
#include "opencl/kernel_caches.hpp"
#include "platform/process.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

enum Exit { all_right = 0, wrong_or_failed = 1, bad_usage = 2 };

DeviceInfo find_device(const Options& options) {
  Inventory inventory = {all_devices(), {}};
  if (!inventory.has_gpu()) inventory.failed_drivers = failed_drivers();
  DeviceInfo device = choose_device(inventory, options.device);
  device.shape = options.shape.value_or(device.shape);
  device.is_shared = options.serves_turns;
  return device;
}

Exit list_devices() {
  const Inventory inventory = {all_devices(), failed_drivers()};
  fmt::print("{}\n", printable(listing(inventory)));
  return inventory.devices.empty() ? bad_usage : all_right;
}

Exit run(Options options) {
  if (options.catalogue) {
    fmt::print("{}", catalogue(registered_families({})));
    return all_right;
  }
  if (options.has_lifeline || options.serves_turns) os::end_with_standard_input();
  std::FILE* const replies = options.serves_turns ? os::take_standard_output() : nullptr;
  const KernelCache cache(options.kernel_cache);
  if (options.list_devices) return list_devices();

  const DeviceInfo device = find_device(options);
  stop_trials_on_interrupt();
  const replay::Request& kernels = options.kernels;
  const auto families = kernels.files.empty()
                            ? registered_families(device)
                            : replay::families(kernels, {options.out, options.progress_file}, device);
  for (const auto& flag : replay::repeatable_flags(kernels.files, kernels.flags))
    options.arguments.push_back(flag);

  const std::vector<Row> rows = selected_rows(families, options);
  if (options.list_rows) {
    for (const Row& row : rows) fmt::print("{}\n", row.name);
  } else if (options.serves_turns) {
    serve_turns(rows, options, replies);
  } else {
    // A recorder blames a crash on the row that is running, so there no other row may run beside it.
    const bool adds_peaks = options.rows_file.empty() && !options.summary_only;
    const auto peak_rows = adds_peaks ? expand(families, {}) : std::vector<Row>();
    if (!run_suite(rows, peak_rows, options)) return wrong_or_failed;
  }
  return all_right;
}

}  // namespace
}  // namespace clgauge

int main(int argc, char** argv) {
  using namespace clgauge;
  try {
    const auto options = parse_options(argc, argv);
    return options ? run(*options) : all_right;
  } catch (const Interrupted&) {
    return std::raise(SIGINT);  // now that the temporary files are gone
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", printable(describe(error)).c_str());
    return dynamic_cast<const cl::Error*>(&error) != nullptr ? wrong_or_failed : bad_usage;
  }
}
