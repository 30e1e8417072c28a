#include "frontend/progress.hpp"

#include <cerrno>
#include <cstring>

#include "opencl/drivers.hpp"
#include "opencl/kernel_caches.hpp"
#include "support/errors.hpp"

namespace clgauge {

Json start_event(const DeviceInfo& device, const Json& context) {
  return {{"event", "start"},
          {"driver_library", driver_library(device).string()},
          {"cache_variables", cache_variables},
          {"context", context}};
}

Progress::Progress(const std::filesystem::path& path) : path_(path) {
  if (!path.empty()) file_.open(path, std::ios::app);
}

void Progress::write(const Json& event) {
  if (path_.empty()) return;
  file_ << to_text(event) + "\n" << std::flush;
  if (!file_) throw UsageError("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace clgauge
