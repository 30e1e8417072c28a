#include <cuda_fp16.h>

#include "peak_kernels.hpp"

namespace clgauge::peers {
namespace {

struct HalfPairs {
  using Chain = __half2;
  static constexpr unsigned lanes = 2;
  __device__ static Chain from(int low, int high) { return __floats2half2_rn(low, high); }
  __device__ static Chain step(Chain x, Chain /*other*/, Chain one) { return __hfma2(x, one, one); }
  __device__ static unsigned sum(Chain x) { return __half2int_rn(x.x) + __half2int_rn(x.y); }
};

struct Dots {
  using Chain = unsigned;
  static constexpr unsigned lanes = 1;
  __device__ static Chain from(int low, int /*high*/) { return low; }
  __device__ static Chain step(Chain x, Chain other, Chain /*one*/) { return __dp4a(other, other, x); }
  __device__ static unsigned sum(Chain x) { return x; }
};

template <typename Kind>
__global__ void multiply_add(unsigned* sums, const int* seeds, unsigned starts, int scalar_one,
                             unsigned rounds) {
  constexpr unsigned pairs = chain_pairs / Kind::lanes;
  const unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  const auto seeded = [&](unsigned set, unsigned k) {
    const int* own = seeds + set * chain_pairs + k * Kind::lanes;
    return Kind::from(own[0], own[Kind::lanes - 1]);
  };
  typename Kind::Chain one = Kind::from(scalar_one, scalar_one), a[pairs], b[pairs];
  for (unsigned k = 0; k < pairs; ++k) {
    a[k] = seeded(item % starts, k);
    b[k] = seeded(starts + item % starts, k);
  }

#pragma unroll 1
  for (unsigned done = 0; done < rounds; ++done) {
#pragma unroll
    for (unsigned step = 0; step < chain_steps_per_round; ++step) {
      for (unsigned k = 0; k < pairs; ++k) a[k] = Kind::step(a[k], b[k], one);
      for (unsigned k = 0; k < pairs; ++k) b[k] = Kind::step(b[k], a[k], one);
    }
  }

  unsigned sum = 0;
  for (unsigned k = 0; k < pairs; ++k) sum += Kind::sum(a[k]) + Kind::sum(b[k]);
  sums[item] = sum;
}

// Enough of OpenCL C for compute_tensor.cl, whose build options become template parameters.
using uint = unsigned;
using ulong = unsigned long long;
#define kernel                     \
  template <int FORMAT, int WARPS> \
  __global__
#define __global
#define local __shared__
#define get_local_id(dimension) threadIdx.x
#define get_global_id(dimension) (blockIdx.x * blockDim.x + threadIdx.x)
#define barrier(fence) __syncthreads()
#define as_float __uint_as_float
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define FOR_SM_90A ""
#endif
#include "../../kernels/compute_tensor.cl"

template <int format>
const void* tensor_kernel_of(unsigned warps) {
  return reinterpret_cast<const void*>(warps == 1 ? multiply_matrices<format, 1>
                                                  : multiply_matrices<format, 4>);
}

}  // namespace

void launch_fp16_chains(unsigned groups, unsigned* sums, const int* seeds, unsigned starts, unsigned rounds) {
  multiply_add<HalfPairs><<<groups, chain_group>>>(sums, seeds, starts, 1, rounds);
}

void launch_dot_chains(unsigned groups, unsigned* sums, const int* seeds, unsigned starts, unsigned rounds) {
  multiply_add<Dots><<<groups, chain_group>>>(sums, seeds, starts, 1, rounds);
}

const void* tensor_kernel(unsigned format, unsigned warps) {
  constexpr decltype(&tensor_kernel_of<FP16>) by_format[] = {tensor_kernel_of<FP16>, tensor_kernel_of<BF16>,
                                                             tensor_kernel_of<TF32>, tensor_kernel_of<INT8>};
  return by_format[format](warps);
}

}  // namespace clgauge::peers
