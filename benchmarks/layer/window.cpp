#include "layer/window.hpp"

#include <cstdlib>

#include "layer/tallies.hpp"

namespace clgauge::layer {
namespace {

decltype(intercept::Table::clGetExtensionFunctionAddressForPlatform) find_other_function;

void set_counting(int on) {
  static Tally& windows = tally("window", "");
  static std::uint64_t opened_ns = now_ns();
  const bool was_on = is_counting.exchange(on != 0);
  if (on != 0 && !was_on) opened_ns = now_ns();
  if (on == 0 && was_on) windows.add(now_ns() - opened_ns);
}

void* find_switch(cl_platform_id platform, const char* name) {
  if (name != nullptr && std::string_view(name) == "clWatchCLGAUGE") {
    return reinterpret_cast<void*>(set_counting);
  }
  return find_other_function(platform, name);
}

}  // namespace

void offer_windows(intercept::Table& table) {
  is_counting = std::getenv("CLGAUGE_LAYER_PAUSED") == nullptr;
  find_other_function = table.clGetExtensionFunctionAddressForPlatform;
  table.clGetExtensionFunctionAddressForPlatform = find_switch;
}

}  // namespace clgauge::layer
