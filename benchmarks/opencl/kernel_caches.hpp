// Where drivers cache compiled kernels.
#pragma once

#include <array>
#include <filesystem>

namespace clgauge {

inline constexpr std::array cache_variables = {"POCL_CACHE_DIR",        "CUDA_CACHE_PATH",
                                               "NEO_CACHE_DIR",         "cl_cache_dir",
                                               "MESA_SHADER_CACHE_DIR", "AMD_COMGR_CACHE_DIR"};

// Points the drivers' kernel caches away from the user's own. Cold builds would fill that one, and it can
// hold code from another build of the same driver version. Create it before the first OpenCL call.
class KernelCache {
 public:
  // An empty path gives a temporary folder, which is removed afterwards.
  explicit KernelCache(const std::filesystem::path& folder);
  ~KernelCache();
  KernelCache(const KernelCache&) = delete;
  KernelCache& operator=(const KernelCache&) = delete;

 private:
  std::filesystem::path temporary_;
};

}  // namespace clgauge
