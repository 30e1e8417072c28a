// The variables that tell drivers where to cache compiled kernels.
#pragma once

#include <array>

namespace clgauge {

constexpr std::array cache_variables = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH",       "NEO_CACHE_DIR",
                                        "cl_cache_dir",   "MESA_SHADER_CACHE_DIR", "AMD_COMGR_CACHE_DIR"};

}  // namespace clgauge
