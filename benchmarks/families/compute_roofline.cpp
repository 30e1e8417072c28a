// The way from memory-bound to compute-bound.
#include <bit>
#include <limits>

#include "measure/workload.hpp"

namespace clgauge::compute {
namespace {

class Roofline : public SummingWorkload<float> {
  static constexpr unsigned chains = 8;  // as in the kernel

  // NUMBER_IN of the kernel.
  static std::uint64_t number_in(cl_uint bits) {
    return static_cast<cl_uint>(std::bit_cast<float>((bits & 0x00C00000) | 0x40000000));
  }

  void prepare() override {
    allow_smaller_n();
    const std::uint64_t steps = axis("flops") / 2;
    declare({.bytes = n() * sizeof(float),
             .working_set = n() * sizeof(float),
             .items = 2 * steps * n(),
             .item_unit = "FLOP"});
    data_ = array_of<cl_uint>(n(), [](std::uint64_t i) { return random_word(i); });
    const unsigned width = device().natural_width();
    const cl::Kernel kernel =
        shaped_kernel("compute_roofline.cl", "roofline", width,
                      fmt::format("-DSTEPS={} -DROUNDS={}", steps, divide_up(steps, chains)));
    const Tiles tiles(device(), kernel, n(), width, 16);

    // No chain passes 2^24, so whole numbers round only where the chains are added up.
    tolerance_ = 64 * std::numeric_limits<float>::epsilon();
    set_up_sums(tiles, tiles.sums<float>([=](std::uint64_t i) { return steps * number_in(random_word(i)); }),
                kernel, data_, 1.0F);
  }

  Array<cl_uint> data_;
};

// At the ends of the sweep it repeats memory/read and compute/fp32, which the figure draws as its roofs.
void add_roofline_rows(Family& family) {
  family.add<Roofline>("roofline", "Read n floats, and spend `flops` operations in fp32 on each.")
      .on_device_clock()
      .over("flops", {2, 16, 128, 512}, powers_of_two(1, 10))
      .over("n", {family.uncached_size()})
      .limited_by("fp32")
      .spare("flops:(2|512)/");
}

const Registration roofline_rows("compute", 0, {"compute_roofline.cl"}, add_roofline_rows);

}  // namespace
}  // namespace clgauge::compute
