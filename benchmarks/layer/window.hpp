// A program that knows of the layer can have only parts of its work counted. It asks any platform for the
// extension function `void clWatchCLGAUGE(int on)`. With CLGAUGE_LAYER_PAUSED set, counting starts off.
#pragma once

#include <atomic>

#include "layer/intercept/dispatch.hpp"

namespace clgauge::layer {

inline std::atomic<bool> is_counting = true;

void offer_windows(intercept::Table& table);

}  // namespace clgauge::layer
