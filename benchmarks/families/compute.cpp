// Peak arithmetic in each type, and the way from memory-bound to compute-bound.
#include <algorithm>
#include <limits>

#include "measure/workload.hpp"

namespace clgauge::compute {
namespace {

// The steps of compute.cl, as the host takes them.
using Step = cl_uint (*)(cl_uint value, cl_uint other);

cl_uint counting(cl_uint value, cl_uint /*other*/) { return value + 1; }

template <typename T>
cl_uint squaring(cl_uint value, cl_uint other) {
  return static_cast<T>(other * other + value);
}

cl_uint squaring_dot(cl_uint value, cl_uint other) {
  for (; other != 0; other >>= 8) value += (other & 0xFF) * (other & 0xFF);
  return value;
}

struct Arithmetic {
  const char *name, *description, *type, *device_step;
  Step host_step;
  const char* unit;
  const char* extension = nullptr;
  unsigned max_steps = 8192;  // fp16 can count only to 2048
  unsigned products_per_step = 1;
};

constexpr std::array arithmetics = {
    Arithmetic{"fp16", "half precision", "half", "COUNTING", counting, "FLOP", "cl_khr_fp16", 2048},
    Arithmetic{"fp32", "single precision", "float", "COUNTING", counting, "FLOP"},
    Arithmetic{"fp64", "double precision", "double", "COUNTING", counting, "FLOP", "cl_khr_fp64"},
    Arithmetic{"mixed", "single precision, each on an operand rounded to half", "float", "COUNTING_MIXED",
               counting, "FLOP", "cl_khr_fp16", 2048},
    Arithmetic{"int8", "8-bit integers", "uchar", "SQUARING", squaring<cl_uchar>, "op"},
    Arithmetic{"int16", "16-bit integers", "ushort", "SQUARING", squaring<cl_ushort>, "op"},
    Arithmetic{"int24", "24-bit integers, by mad24", "int", "COUNTING_24", counting, "op"},
    Arithmetic{"int32", "32-bit integers", "uint", "SQUARING", squaring<cl_uint>, "op"},
    Arithmetic{"int_dot", "dot products of four 8-bit integers", "uint", "SQUARING_DOT", squaring_dot, "op",
               "cl_khr_integer_dot_product", 8192, 4}};

class Peak : public KernelWorkload<cl_uint> {
 public:
  explicit Peak(const Arithmetic& arithmetic) : arithmetic_(arithmetic) {}

 private:
  static constexpr unsigned starts = 4;

  static cl_int seed_at(std::uint64_t index) { return -static_cast<cl_int>(random_below(32, index)); }

  void prepare() override {
    if (arithmetic_.extension != nullptr) info().require(arithmetic_.extension);
    const auto width = static_cast<unsigned>(axis("width"));
    const unsigned pairs = info().by_shape(4U, 6U) * width;  // of scalars
    // A dot product has no vector form, so there the width is in more chains.
    const bool is_dot = arithmetic_.products_per_step > 1;
    const unsigned vector_width = is_dot ? 1 : width;
    const unsigned steps_per_round = info().by_shape(64 / width, 4U);
    const cl::Kernel kernel =
        shaped_kernel("compute.cl", "multiply_add", vector_width,
                      fmt::format("-DT={} -DSTEP={} -DPAIRS={} -DSTARTS={} -DSTEPS_PER_ROUND={} {}",
                                  arithmetic_.type, arithmetic_.device_step, pairs / vector_width, starts,
                                  steps_per_round, is_dot ? dot_option() : ""));

    const std::size_t group = group_size(device(), kernel);
    const std::uint64_t products_per_step = std::uint64_t{2} * pairs * arithmetic_.products_per_step;
    const std::uint64_t steps =
        divide_up(std::clamp<std::uint64_t>(n() / products_per_step / group, 64, arithmetic_.max_steps), 64) *
        64;
    const std::size_t items = balanced_items(device(), kernel, n() / products_per_step / steps);
    declare({.items = 2 * products_per_step * steps * items, .item_unit = arithmetic_.unit});

    seeds_ = array_of<cl_int>(std::uint64_t{2} * starts * pairs, seed_at);
    output_ = Array<cl_uint>(device(), items);
    launch_ = {with_arguments(kernel, output_, seeds_, 1, static_cast<cl_uint>(steps / steps_per_round)),
               items, group};
    for (unsigned pair = 0; pair < starts * pairs; ++pair) {
      expected_.at(pair / pairs) += end_of_pair(seed_at(pair), seed_at(starts * pairs + pair), steps);
    }
  }

  [[nodiscard]] const char* dot_option() const {
    if (info().version < "3.0") throw Unsupported("integer dot products need OpenCL 3.0");
    return "-cl-std=CL3.0";
  }

  [[nodiscard]] cl_uint end_of_pair(cl_int a_seed, cl_int b_seed, std::uint64_t steps) const {
    auto a = static_cast<cl_uint>(a_seed);
    auto b = static_cast<cl_uint>(b_seed);
    for (std::uint64_t step = 0; step < steps; ++step) {
      a = arithmetic_.host_step(a, b);
      b = arithmetic_.host_step(b, a);
    }
    return a + b;
  }

  void check() override {
    output_.expect([&](std::uint64_t item) { return expected_[item % starts]; });
  }

  Arithmetic arithmetic_;
  Array<cl_int> seeds_;
  std::array<cl_uint, starts> expected_{};
};

class Roofline : public SummingWorkload<float> {
  void prepare() override {
    const std::uint64_t steps = axis("flops") / 2;
    declare({.bytes = n() * sizeof(float),
             .working_set = n() * sizeof(float),
             .items = 2 * steps * n(),
             .item_unit = "FLOP"});
    const auto value_at = [](std::uint64_t i) { return random_word(i) >> 30; };
    data_ = array_of<float>(n(), value_at);
    const unsigned width = device().natural_width();
    const cl::Kernel kernel =
        shaped_kernel("compute_roofline.cl", "roofline", width, fmt::format("-DSTEPS={}", steps));
    const Tiles tiles(device(), kernel, n(), width, 16);

    // No chain passes 2^24, so whole numbers round only where the chains are added up.
    tolerance_ = 64 * std::numeric_limits<float>::epsilon();
    set_up_sums(tiles, tiles.sums<float>([=](std::uint64_t i) { return steps * value_at(i); }), kernel, data_,
                1.0F);
  }

  Array<float> data_;
};

void add_rows(Family& family) {
  const DeviceInfo& device = family.device();
  for (const Arithmetic& arithmetic : arithmetics) {
    family
        .add<Peak>(arithmetic.name,
                   fmt::format("About n multiply-adds in {}, in vectors of `width`.", arithmetic.description),
                   arithmetic)
        .on_device_clock()
        .over("width", {device.by_shape(4U, 16U)}, powers_of_two(0, 4))
        .over("n", {std::uint64_t{1} << device.by_shape(36, 29)})
        .peak_of(arithmetic.name);
  }
  family.add<Roofline>("roofline", "Read n floats, and spend `flops` operations in fp32 on each.")
      .on_device_clock()
      .over("flops", {2, 16, 128, 512}, powers_of_two(1, 10))
      .over("n", {family.uncached_size()})
      .limited_by("fp32");
}

const Registration registration("compute", 1, {"compute.cl", "compute_roofline.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::compute
