// The instructions of the compute family's PTX rows, through CUDA. Each call returns at once.
#pragma once

namespace clgauge::peers {

// As in compute.cl at a width of 4.
constexpr unsigned chain_group = 256, chain_pairs = 16, chain_steps_per_round = 16;

using LaunchChains = void (*)(unsigned groups, unsigned* sums, const int* seeds, unsigned starts,
                              unsigned rounds);
void launch_fp16_chains(unsigned groups, unsigned* sums, const int* seeds, unsigned starts, unsigned rounds);
void launch_dot_chains(unsigned groups, unsigned* sums, const int* seeds, unsigned starts, unsigned rounds);

// compute_tensor.cl's kernel, as a function for cudaLaunchKernel.
const void* tensor_kernel(unsigned format, unsigned warps);

}  // namespace clgauge::peers
