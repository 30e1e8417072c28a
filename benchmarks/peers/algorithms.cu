#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>

#include "algorithms.hpp"

namespace clgauge::peers {
namespace {

struct Matches {
  int wanted;
  __host__ __device__ unsigned operator()(int value) const { return value == wanted; }
};

struct Term {
  double step;
  __host__ __device__ double operator()(std::uint64_t index) const {
    const double x = (static_cast<double>(index) + 0.5) * step;
    return 4 / (1 + x * x);
  }
};

}  // namespace

std::uint64_t thrust_count(const int* values, std::uint64_t n, int wanted) {
  return thrust::count(thrust::device, values, values + n, wanted);
}

cudaError_t cub_count(void* scratch, std::size_t& scratch_bytes, const int* values, std::uint64_t n,
                      int wanted, unsigned* total) {
  return cub::DeviceReduce::TransformReduce(scratch, scratch_bytes, values, total, static_cast<unsigned>(n),
                                            cuda::std::plus<>(), Matches{wanted}, 0U);
}

void thrust_add(const int* a, const int* b, int* c, std::uint64_t n) {
  thrust::transform(thrust::cuda::par_nosync, a, a + n, b, c, cuda::std::plus<int>());
}

double thrust_pi_sum(std::uint64_t n, double step) {
  const thrust::counting_iterator<std::uint64_t> first(0);
  return thrust::transform_reduce(thrust::device, first, first + n, Term{step}, 0.0,
                                  cuda::std::plus<double>());
}

}  // namespace clgauge::peers
