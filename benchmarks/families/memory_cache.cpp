// The bandwidth of the caches. One pass over data that fits would be over before its launch had been paid
// for.
#include <algorithm>

#include "measure/workload.hpp"

namespace clgauge::memory {
namespace {

class Cache : public KernelWorkload<cl_uint> {
  static constexpr cl_uint spacing = 0x9E3779B9;

  void prepare() override {
    const unsigned width = device().natural_width();
    const cl::Kernel kernel = shaped_kernel("memory_read.cl", "read_cached", width);
    const std::size_t group = group_size(device(), kernel);
    const std::uint64_t words = axis("bytes") / sizeof(cl_uint), block_words = 4 * group * width;
    const auto blocks = static_cast<cl_uint>(words / block_words);
    const auto rounds = static_cast<cl_uint>(
        std::clamp<std::uint64_t>(n() / block_words, 1, info().by_shape(1 << 6, 1 << 14)));
    const std::size_t items = balanced_items(device(), kernel, n() / block_words / rounds * group);
    const std::size_t groups = portion(items / group, info().compute_units);
    declare({.bytes = groups * rounds * block_words * sizeof(cl_uint), .is_slow = n() > 1 << 24});

    data_ = array_of<cl_uint>(words, [](std::uint64_t i) { return random_word(i); });
    output_ = Array<cl_uint>(device(), groups);
    launch_ = {with_arguments(kernel, output_, data_, blocks, spacing, rounds), groups * group, group};

    std::vector<cl_uint> block_sums(blocks);
    for (std::uint64_t i = 0; i < words; ++i)
      block_sums[i / block_words] += static_cast<cl_uint>(i / (group * width) % 4 * 2 + 1) * random_word(i);
    expected_.resize(groups);
    for (cl_uint index = 0; index < groups; ++index) {
      for (cl_uint done = 0; done < rounds; ++done)
        expected_[index] += block_sums[(index * spacing + done) & (blocks - 1)];
    }
  }

  void check() override {
    output_.expect([&](std::uint64_t index) { return expected_[index]; });
  }

  Array<cl_uint> data_;
  std::vector<cl_uint> expected_;
};

void add_cache_rows(Family& family) {
  family.add<Cache>("cache", "Read about n words, all compute units from one working set of `bytes`.")
      .on_device_clock()
      .over("bytes", powers_of_two(14, 22, family.device().by_shape(8U, 4U)), powers_of_two(14, 24))
      .over("n", {std::uint64_t{1} << family.device().by_shape(32, 26)});
}

const Registration cache_rows("memory", 0, {}, add_cache_rows);

}  // namespace
}  // namespace clgauge::memory
