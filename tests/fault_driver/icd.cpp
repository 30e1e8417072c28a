// Which driver is wrapped, and with which hooks.
#include <stdexcept>

#include "dispatch.hpp"
#include "settings.hpp"
#include "waste.hpp"

namespace clgauge::intercept {

using namespace fault_driver;

std::vector<Driver> open_drivers() {
  if (settings.fault == Fault::crash_on_load) {
    crash();
  }
  if (settings.real_library.empty()) {
    give_up("CLFAULT_REAL must name a driver library: it is not set");
  }
  try {
    return {open_driver(settings.real_library)};
  } catch (const std::runtime_error& error) {
    give_up(std::string("CLFAULT_REAL must name a driver library: ") + error.what());
  }
}

void install_hooks(Table& table) {
  if (settings.fault == Fault::busy_thread) {
    start_busy_thread();
  }
  table.clGetPlatformInfo = get_platform_info;
  hook_clutter(table);
  hook_launches(table);
  hook_limits(table);
  hook_paths(table);
  hook_identity(table);  // around the limits
  hook_printing(table);
  hook_programs(table);
  hook_slowdown(table);
  hook_transfers(table);
}

}  // namespace clgauge::intercept
