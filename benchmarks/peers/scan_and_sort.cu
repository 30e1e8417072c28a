#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "algorithms.hpp"

namespace clgauge::peers {

cudaError_t cub_scan(void* scratch, std::size_t& scratch_bytes, const unsigned* in, unsigned* out, int n) {
  return cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, in, out, n);
}

cudaError_t cub_sort(void* scratch, std::size_t& scratch_bytes, const unsigned* in, unsigned* out, int n) {
  return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, in, out, n);
}

}  // namespace clgauge::peers
