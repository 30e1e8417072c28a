// Kernels shaped like real programs.
#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

void add_rows(Family& family) {
  for (const auto add :
       {add_matrix_product, add_fft, add_scan_and_sort, add_histogram, add_sparse_product, add_stencil,
        add_nbody, add_sha256, add_bignum_product, add_image_filter, add_live_values})
    add(family);
}

const Registration registration("algorithm", 1,
                                {"algorithm.cl", "algorithm_matrix.cl", "algorithm_matrix_cpu.cl",
                                 "algorithm_fft.cl", "algorithm_scan.cl", "algorithm_sort.cl",
                                 "algorithm_histogram.cl", "algorithm_sparse.cl", "algorithm_stencil.cl",
                                 "algorithm_nbody.cl", "algorithm_sha256.cl", "algorithm_bignum.cl",
                                 "algorithm_image.cl", "algorithm_live.cl"},
                                add_rows);

}  // namespace
}  // namespace clgauge::algorithm
