// Lets `clgauge explain` watch a row's trials, and not its set-up and checks. layer/window.hpp is the other
// end.
#pragma once

#include <cstdlib>

#include "opencl/opencl.hpp"

namespace clgauge {

// Does nothing unless the layer waits to be switched on.
class LayerSwitch {
 public:
  LayerSwitch() = default;
  explicit LayerSwitch(const cl::Device& device) {
    if (std::getenv("CLGAUGE_LAYER_PAUSED") == nullptr) return;
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    set_ = reinterpret_cast<decltype(set_)>(
        clGetExtensionFunctionAddressForPlatform(platform(), "clWatchCLGAUGE"));
  }

  void set(bool on) const {
    if (set_ != nullptr) set_(on ? 1 : 0);
  }

 private:
  void (*set_)(int) = nullptr;
};

}  // namespace clgauge
