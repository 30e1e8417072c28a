// What the compiler made of a kernel. A change in these often explains a change in its time.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "opencl/opencl.hpp"

namespace clgauge {

// By the fields' names in a result file. Private memory is for one work-item and local memory for one group;
// both are summed over `kernels`, which must come from one program.
//
// Ask outside any timed region and after the first launch: PoCL compiles when asked for a binary, and packs
// into it whatever it has compiled for launches so far.
inline std::map<std::string, std::uint64_t> footprint_of(std::span<const cl::Kernel> kernels,
                                                         const cl::Device& device) {
  std::map<std::string, std::uint64_t> fields;
  for (const cl::Kernel& kernel : kernels) {
    fields["private_memory_bytes"] += kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device);
    fields["local_memory_bytes"] += kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
  }
  const cl::Program program = kernels.front().getInfo<CL_KERNEL_PROGRAM>();
  for (const std::size_t bytes : program.getInfo<CL_PROGRAM_BINARY_SIZES>()) fields["binary_bytes"] += bytes;
  return fields;
}

}  // namespace clgauge
