// What the files of the launch family share.
#pragma once

#include "measure/workload.hpp"

namespace clgauge::launch {

constexpr std::size_t work_items = 16;

inline Launch over_4x4(const cl::Kernel& kernel) { return {kernel, cl::NDRange(4, 4), cl::NDRange(4, 4)}; }

// What the kernel `mark` leaves at each index.
inline std::uint64_t marked(std::uint64_t index) { return index; }

}  // namespace clgauge::launch
