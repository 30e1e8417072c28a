// The layer, which watches an unmodified program. scripts/clgauge/record/layer.py sets its variables.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "layer/call_times.hpp"
#include "layer/capture/capture.hpp"
#include "layer/devices_used.hpp"
#include "layer/kernel_times.hpp"
#include "layer/tallies.hpp"
#include "layer/window.hpp"

namespace clgauge::intercept {
namespace {

// One a line.
std::vector<std::string> real_libraries() {
  const char* const variable = std::getenv("CLGAUGE_LAYER_DRIVERS");
  std::vector<std::string> libraries;
  std::istringstream lines(variable != nullptr ? variable : "");
  for (std::string line; std::getline(lines, line);) libraries.push_back(line);
  return libraries;
}

Driver start_driver(const std::string& library) {
  const std::uint64_t start_ns = layer::now_ns();
  const Driver driver = open_driver(library);
  if (platforms_of(driver).empty()) throw std::runtime_error("it offers no platform");
  const std::uint64_t spent_ns = layer::now_ns() - start_ns;
  Dl_info loaded{};
  dladdr(reinterpret_cast<void*>(driver), &loaded);
  layer::tally("driver", loaded.dli_fname).add(spent_ns);
  layer::note_driver(loaded.dli_fname, driver);
  return driver;
}

}  // namespace

std::vector<Driver> open_drivers() {
  std::vector<Driver> drivers;
  for (const std::string& library : real_libraries()) {
    try {
      const Driver driver = start_driver(library);
      if (!std::ranges::contains(drivers, driver)) drivers.push_back(driver);
    } catch (const std::runtime_error& error) {
      layer::tally("failure", "driver " + library + " failed to load: " + error.what()).add(0);
    }
  }
  return drivers;
}

// From the driver outwards. Calls are timed inside the kernels' hooks, so their times are the driver's alone.
void install_hooks(Table& table) {
  const bool captures = std::getenv("CLGAUGE_CAPTURE") != nullptr;
  if (captures) layer::capture::install(table);
  layer::time_calls(table);
  layer::note_devices(table);
  if (std::getenv("CLGAUGE_LAYER_KERNELS") != nullptr) {
    layer::time_kernels(table, captures ? layer::capture::launches_of : layer::launches_by_name);
  }
  layer::offer_windows(table);
}

}  // namespace clgauge::intercept
