// Global memory, streamed from end to end.
#include <limits>

#include "families/memory.hpp"

namespace clgauge::memory {
namespace {

constexpr auto a_at = float_at;

// With a's sign and the opposite exponent, so that each product is between 1 and 4, and none hides another.
constexpr auto b_at = [](std::uint64_t index) {
  const auto a = std::bit_cast<cl_uint>(a_at(index));
  const cl_uint sign = a >> 31, exponent = 254 - (a >> 23 & 0xFF), mantissa = a * 0x9E3779B9 >> 9;
  return std::bit_cast<float>(sign << 31 | exponent << 23 | mantissa);
};

// Its products are exact, so a fused multiply-add gives the same answer as two operations.
constexpr float factor = 2;

Work streaming(std::uint64_t n, std::uint64_t arrays) {
  return {.bytes = arrays * n * 4, .working_set = arrays * n * 4};
}

// out = a_weight * a + b_weight * b
class Stream : public KernelWorkload<float> {
 public:
  Stream(const char* kernel, float a_weight, float b_weight)
      : kernel_(kernel), a_weight_(a_weight), b_weight_(b_weight) {}

 private:
  void prepare() override {
    allow_smaller_n();
    const bool reads_b = b_weight_ != 0;
    declare(streaming(n(), reads_b ? 3 : 2));
    a_ = array_of<float>(n(), a_at);
    b_ = array_of<float>(reads_b ? n() : 1, b_at);
    output_ = Array<float>(device(), n());
    const unsigned width = device().natural_width();
    const cl::Kernel kernel = shaped_kernel("memory_stream.cl", kernel_, width, store_option());
    launch_ = Tiles(device(), kernel, n(), width, 1).launch(kernel, output_, a_, b_, factor);
  }

  // An embedded device may round a sum towards zero.
  void check() override {
    output_.expect([a = a_weight_, b = b_weight_](std::uint64_t i) { return a * a_at(i) + b * b_at(i); },
                   b_weight_ == 0 ? 0 : std::numeric_limits<float>::epsilon());
  }

  const char* kernel_;
  float a_weight_, b_weight_;
  Array<float> a_, b_;
};

class Dot : public SummingWorkload<float> {
  void prepare() override {
    allow_smaller_n();
    declare(streaming(n(), 2));
    a_ = array_of<float>(n(), a_at);
    b_ = array_of<float>(n(), b_at);
    const unsigned width = device().natural_width();
    const cl::Kernel kernel = shaped_kernel("memory_stream.cl", "stream_dot", width, store_option());
    const Tiles tiles(device(), kernel, n(), width, 4);
    tolerance_ = tiles.sum_depth() * std::numeric_limits<float>::epsilon();
    set_up_sums(tiles, tiles.sums<float>([](std::uint64_t i) { return double{a_at(i)} * b_at(i); }), kernel,
                a_, b_);
  }

  Array<float> a_, b_;
};

class Read : public KernelWorkload<cl_uint> {
  // A fast GPU reads a gigabyte in only thirty times what a launch takes to start and to end. So where no
  // cache can help, one launch makes several passes. A slow device leaves out passes before it leaves out
  // words.
  [[nodiscard]] std::uint64_t most_passes() const {
    return n() * sizeof(cl_uint) > overflowing(info().cache_bytes) ? info().by_shape(16, 1) : 1;
  }

  void prepare() override {
    const std::uint64_t reads = portion(most_passes() * n(), 1 << 16);
    const std::uint64_t words = std::min(reads, n()), passes = reads / words;
    declare({.bytes = passes * words * sizeof(cl_uint), .working_set = words * sizeof(cl_uint)});
    data_ = array_of<cl_uint>(words, word_at);
    const auto width = static_cast<unsigned>(axis("width"));
    const cl::Kernel kernel = shaped_kernel("memory_read.cl", "read_all", width);
    const Tiles tiles(device(), kernel, words, width, 32 / width);

    sums_ = tiles.sums<cl_uint>(word_at);
    output_ = Array<cl_uint>(device(), passes * tiles.count());
    launch_ = tiles.launch(kernel, output_, data_, static_cast<cl_uint>(tiles.count()));
    launch_.global = passes * launch_.global.get()[0];
  }

  void check() override {
    output_.expect([&](std::uint64_t group) { return sums_[group % sums_.size()]; });
  }

  Array<cl_uint> data_;
  std::vector<cl_uint> sums_;
};

class Write : public KernelWorkload<cl_uint> {
  void prepare() override {
    allow_smaller_n();
    declare(streaming(n(), 1));
    output_ = Array<cl_uint>(device(), n());
    const unsigned width = device().natural_width();
    const cl::Kernel kernel = shaped_kernel("memory_write.cl", "write_all", width, store_option());
    launch_ = Tiles(device(), kernel, n(), width, 1).launch(kernel, output_);
  }

  // SCRAMBLED in the kernel.
  void check() override {
    output_.expect([](std::uint64_t i) {
      const cl_uint spread = static_cast<cl_uint>(i) * 0x9E3779B9;
      return (spread ^ spread >> 15) * 0x85EBCA6B;
    });
  }
};

void add_stream_rows(Family& family) {
  const auto add_sizes = [&](Variant& variant) -> Variant& {
    return variant.on_device_clock()
        .over("n", {family.uncached_size()}, family.all_sizes())
        .limited_by("memory");
  };
  add_sizes(family.add<Stream>("copy", "STREAM's copy over n floats.", "stream_copy", 1.0F, 0.0F))
      .peak_of("memory");
  add_sizes(family.add<Stream>("scale", "STREAM's scale over n floats.", "stream_scale", factor, 0.0F))
      .spare();
  add_sizes(family.add<Stream>("add", "STREAM's add over n floats.", "stream_sum", 1.0F, 1.0F)).spare();
  add_sizes(family.add<Stream>("triad", "STREAM's triad over n floats.", "stream_triad", 1.0F, factor))
      .spare();
  add_sizes(family.add<Dot>("dot", "The dot product of two arrays, to one sum for each work-group.")).spare();
  add_sizes(family.add<Write>("write", "Write n words that look random, and read nothing."));
  family
      .add<Read>("read",
                 "Read n words in vectors of `width`; on a GPU, 16 times over if they exceed its cache.")
      .on_device_clock()
      .over("width", {family.device().by_shape(4U, 16U)}, powers_of_two(0, 4))
      .over("n", {family.uncached_size()})
      .peak_of("memory");
}

const Registration stream_rows("memory", 2, {"memory_stream.cl", "memory_read.cl", "memory_write.cl"},
                               add_stream_rows);

}  // namespace
}  // namespace clgauge::memory
