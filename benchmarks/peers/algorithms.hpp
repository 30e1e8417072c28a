// Thrust and CUB as their manuals use them, behind functions that a plain C++ compiler can call.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace clgauge::peers {

std::uint64_t thrust_count(const int* values, std::uint64_t n, int wanted);

// Returns at once. With no `scratch`, it only sets `scratch_bytes`.
cudaError_t cub_count(void* scratch, std::size_t& scratch_bytes, const int* values, std::uint64_t n,
                      int wanted, unsigned* total);

// Both as cub_count.
cudaError_t cub_scan(void* scratch, std::size_t& scratch_bytes, const unsigned* in, unsigned* out, int n);
cudaError_t cub_sort(void* scratch, std::size_t& scratch_bytes, const unsigned* in, unsigned* out, int n);

// Returns at once.
void thrust_add(const int* a, const int* b, int* c, std::uint64_t n);

double thrust_pi_sum(std::uint64_t n, double step);

}  // namespace clgauge::peers
