// The ICD loader, for a portable bench: that one opens it at run time, so that it can start without one.
#pragma once

namespace clgauge::os {

// Makes its functions known to loaded_symbol(). Throws std::runtime_error, which says what to install.
void open_loader();

// Why this system cannot pass a call on to the driver, or a kernel's printf back; null if it can.
const char* obstacle_to(const char* call);

}  // namespace clgauge::os
