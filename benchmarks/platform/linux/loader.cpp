#include "platform/loader.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace clgauge::os {

// Global, so that it comes after a preloaded tracer, which then finds it as the next library.
void open_loader() {
  if (dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_GLOBAL) != nullptr) return;
  throw std::runtime_error(
      "no OpenCL loader: install ocl-icd-libopencl1 (Debian, Ubuntu) or ocl-icd (Fedora, RHEL, Arch), and "
      "your device's OpenCL driver\n" +
      std::string(dlerror()));
}

const char* obstacle_to(const char* /*call*/) { return nullptr; }

}  // namespace clgauge::os
