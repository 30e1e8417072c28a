// How each algorithm's file adds its rows.
#pragma once

#include "families/algorithm/algorithm.hpp"

namespace clgauge::algorithm {

struct Listing {
  const char* name;
  const char* description;
  std::uint64_t gpu_size, cpu_size;
  Values more_sizes{};  // for --full
  bool has_default_build = false;
};

// Adds the variants NAME and NAME_build, and gives the first.
template <typename Timed>
Variant& add_algorithm(Family& family, const Listing& listing) {
  Variant& run =
      family.add<Timed>(listing.name, listing.description)
          .on_both_clocks()
          .over("n", {family.device().by_shape(listing.gpu_size, listing.cpu_size)}, listing.more_sizes)
          .spare("/wall/");
  Variant& build = family.add<ColdBuild<Timed>>(
      fmt::format("{}_build", listing.name),
      fmt::format("A cold build of the kernels of `algorithm/{}`, and their first trial on little data.",
                  listing.name));
  if (!listing.has_default_build) build.spare();
  return run;
}

void add_matrix_product(Family& family);
void add_fft(Family& family);
void add_scan_and_sort(Family& family);
void add_histogram(Family& family);
void add_sparse_product(Family& family);
void add_stencil(Family& family);
void add_nbody(Family& family);
void add_sha256(Family& family);
void add_bignum_product(Family& family);
void add_image_filter(Family& family);
void add_live_values(Family& family);

}  // namespace clgauge::algorithm
