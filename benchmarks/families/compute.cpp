// Peak arithmetic in each type.
#include "families/compute.hpp"

#include <algorithm>

#include "families/compute_ptx.hpp"

namespace clgauge::compute {
namespace {

// NVIDIA's driver lists no extension for some arithmetic that its cards have.
struct Ptx {
  const char *instruction = nullptr, *options = nullptr;
  unsigned capability = 0, lanes = 1;
};

struct Arithmetic {
  const char *name, *description;
  const char* options;  // that choose the type and the step in compute.cl
  EndOfPair end_of;
  const char* unit = "op";
  const char* extension = nullptr;
  Ptx ptx = {};
  unsigned max_steps = 8192;  // fp16 can count only to 2048
  unsigned products_per_step = 1;
  unsigned slowness = 1;  // by which the default n is divided
};

constexpr std::array arithmetics = {
    Arithmetic{.name = "fp16",
               .description = "half precision",
               .options = "-DT=half -DSTEP=COUNTING",
               .end_of = end_of_pair<counting>,
               .unit = "FLOP",
               .extension = "cl_khr_fp16",
               .ptx = {"fma.f16x2", "-DF16X2 -DSTEP=COUNTING_F16X2", 53, 2},
               .max_steps = 2048},
    Arithmetic{"fp32", "single precision", "-DT=float -DSTEP=COUNTING", end_of_pair<counting>, "FLOP"},
    Arithmetic{"fp64", "double precision", "-DT=double -DSTEP=COUNTING", end_of_pair<counting>, "FLOP",
               "cl_khr_fp64"},
    Arithmetic{.name = "mixed",
               .description = "single precision, each on an operand rounded to half",
               .options = "-DT=float -DSTEP=COUNTING_MIXED",
               .end_of = end_of_pair<counting>,
               .unit = "FLOP",
               .extension = "cl_khr_fp16",
               .max_steps = 2048},
    Arithmetic{"int8", "8-bit integers", "-DT=uchar -DSTEP=SQUARING", end_of_pair<squaring<cl_uchar>>},
    Arithmetic{"int16", "16-bit integers", "-DT=ushort -DSTEP=SQUARING", end_of_pair<squaring<cl_ushort>>},
    Arithmetic{"int24", "24-bit integers, by mad24", "-DT=int -DSTEP=COUNTING_24", end_of_pair<counting>},
    Arithmetic{"int32", "32-bit integers", "-DT=uint -DSTEP=SQUARING", end_of_pair<squaring<cl_uint>>},
    Arithmetic{.name = "int64",
               .description = "64-bit integers",
               .options = "-DT=ulong -DINT64 -DSTEP=MULTIPLYING",
               .end_of = end_of_pair<multiplying>,
               .max_steps = 2048,
               .slowness = 4},
    Arithmetic{.name = "int_dot",
               .description = "dot products of four 8-bit integers",
               .options = "-DT=uint -DSTEP=SQUARING_DOT -cl-std=CL3.0",
               .end_of = end_of_pair<squaring_dot>,
               .extension = "cl_khr_integer_dot_product",
               .ptx = {"dp4a", "-DT=uint -DDP4A -DSTEP=SQUARING_DP4A", 61},
               .products_per_step = 4}};

class Peak : public KernelWorkload<cl_uint> {
 public:
  explicit Peak(const Arithmetic& arithmetic) : arithmetic_(arithmetic) {}

 private:
  struct Code {
    const char* options;
    unsigned lanes;  // Where they are fewer than the row's width, there are more chains.
  };

  [[nodiscard]] Code code_for(unsigned width) const {
    const char* extension = arithmetic_.extension;
    const Ptx& ptx = arithmetic_.ptx;
    if (ptx.instruction != nullptr && !info().has(extension) && ptx_capability(info()) != 0) {
      require_ptx(info(), ptx.instruction, ptx.capability);
      return {ptx.options, ptx.lanes};
    }
    if (extension != nullptr) info().require(extension);
    const bool is_dot = arithmetic_.products_per_step > 1;
    if (is_dot && info().version < "3.0") throw Unsupported("integer dot products need OpenCL 3.0");
    return {arithmetic_.options, is_dot ? 1 : width};
  }

  void prepare() override {
    const auto width = static_cast<unsigned>(axis("width"));
    const unsigned pairs = info().by_shape(4U, 6U) * width;  // of scalars
    const unsigned steps_per_round = info().by_shape(64 / width, 4U);
    const Code code = code_for(width);
    const cl::Kernel kernel =
        shaped_kernel("compute.cl", "multiply_add", code.lanes,
                      fmt::format("{} -DPAIRS={} -DSTARTS={} -DSTEPS_PER_ROUND={}", code.options,
                                  pairs / code.lanes, starts, steps_per_round));

    const std::size_t group = group_size(device(), kernel);
    const std::uint64_t products_per_step = std::uint64_t{2} * pairs * arithmetic_.products_per_step;
    const std::uint64_t steps =
        divide_up(std::clamp<std::uint64_t>(n() / products_per_step / group, 64, arithmetic_.max_steps), 64) *
        64;
    const std::size_t items = portion(balanced_items(device(), kernel, n() / products_per_step / steps),
                                      group * info().compute_units);
    declare({.items = 2 * products_per_step * steps * items, .item_unit = arithmetic_.unit});

    seeds_ = array_of<cl_int>(std::uint64_t{2} * starts * pairs, seed_at);
    output_ = Array<cl_uint>(device(), items);
    launch_ = {with_arguments(kernel, output_, seeds_, 1, static_cast<cl_uint>(steps / steps_per_round)),
               items, group};
    expected_ = chain_sums(arithmetic_.end_of, pairs, steps);
  }

  void check() override {
    output_.expect([&](std::uint64_t item) { return expected_[item % starts]; });
  }

  Arithmetic arithmetic_;
  Array<cl_int> seeds_;
  ChainSums expected_{};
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
        .over("n", {(std::uint64_t{1} << device.by_shape(36, 29)) / arithmetic.slowness})
        .peak_of(arithmetic.name)
        .spare("/int(16|24)/");
  }
}

const Registration registration("compute", 2, {"compute.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::compute
