#include <csignal>

#include "harness/device_choice.hpp"
#include "harness/drivers.hpp"
#include "harness/errors.hpp"
#include "harness/options.hpp"
#include "harness/suite.hpp"
#include "kernel/kernel.hpp"
#include "kernel/settings.hpp"

namespace clgauge {
namespace {

enum Exit { all_right = 0, wrong_or_failed = 1, bad_usage = 2 };

DeviceInfo find_device(const Options& options) {
  Inventory inventory = {all_devices(), {}};
  if (!inventory.has_gpu()) inventory.failed_drivers = failed_drivers();
  DeviceInfo device = choose_device(inventory, options.device);
  device.shape = options.shape.value_or(device.shape);
  return device;
}

Exit run(Options options) {
  if (options.catalogue) {
    fmt::print("{}", catalogue(registered_families({})));
    return all_right;
  }
  const KernelCache cache(options.kernel_cache);
  if (options.list_devices) {
    const Inventory inventory = {all_devices(), failed_drivers()};
    fmt::print("{}\n", listing(inventory));
    return inventory.devices.empty() ? bad_usage : all_right;
  }
  const DeviceInfo device = find_device(options);
  stop_sampling_on_interrupt();
  const auto families =
      options.kernels.empty() ? registered_families(device) : kernel::families(options, device);
  for (const auto& flag : kernel::repeatable_flags(options)) options.arguments.push_back(flag);
  return run_suite(families, device, options) ? all_right : wrong_or_failed;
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
    std::fprintf(stderr, "bench: %s\n", describe(error).c_str());
    return dynamic_cast<const cl::Error*>(&error) != nullptr ? wrong_or_failed : bad_usage;
  }
}
