#include "opencl/kernel_caches.hpp"

#include <fmt/format.h>

#include <random>

#include "platform/os.hpp"
#include "platform/system_parts.hpp"

namespace clgauge {
namespace fs = std::filesystem;

KernelCache::KernelCache(const fs::path& folder) {
  if (folder.empty()) {
    // PoCL loads its kernels as libraries, and aborts if it cannot.
    std::random_device random;
    temporary_ = os::folder_for_code() / fmt::format("clgauge-{:08x}{:08x}", random(), random());
  }
  const fs::path cache = folder.empty() ? temporary_ : fs::absolute(folder);
  fs::create_directories(cache);
  if (folder.empty()) fs::permissions(cache, fs::perms::owner_all);
  for (const char* variable : cache_variables) os::set_environment(variable, cache.string());
}

KernelCache::~KernelCache() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove_all(temporary_, ignored);
}

}  // namespace clgauge
