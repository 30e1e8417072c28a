// Global memory, streamed from end to end.
#include <limits>

#include "measure/workload.hpp"

namespace clgauge::memory {
namespace {

// Small whole numbers, so that every product and sum of two is exact.
constexpr auto a_at = [](std::uint64_t index) { return static_cast<float>(random_word(index) >> 22); };
constexpr auto b_at = [](std::uint64_t index) { return static_cast<float>(random_word(index) >> 12 & 1023); };

constexpr float factor = 3;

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
    const bool reads_b = b_weight_ != 0;
    declare(streaming(n(), reads_b ? 3 : 2));
    a_ = array_of<float>(n(), a_at);
    b_ = array_of<float>(reads_b ? n() : 1, b_at);
    output_ = Array<float>(device(), n());
    const unsigned width = device().natural_width();
    const cl::Kernel kernel = shaped_kernel("memory_stream.cl", kernel_, width, store_option());
    launch_ = Tiles(device(), kernel, n(), width, 1).launch(kernel, output_, a_, b_, factor);
  }

  void check() override {
    output_.expect([a = a_weight_, b = b_weight_](std::uint64_t i) { return a * a_at(i) + b * b_at(i); });
  }

  const char* kernel_;
  float a_weight_, b_weight_;
  Array<float> a_, b_;
};

class Dot : public SummingWorkload<float> {
  void prepare() override {
    declare(streaming(n(), 2));
    a_ = array_of<float>(n(), a_at);
    b_ = array_of<float>(n(), b_at);
    const unsigned width = device().natural_width();
    const cl::Kernel kernel = shaped_kernel("memory_stream.cl", "stream_dot", width, store_option());
    const Tiles tiles(device(), kernel, n(), width, 4);
    tolerance_ = tiles.sum_depth() * std::numeric_limits<float>::epsilon();
    set_up_sums(tiles, tiles.sums<float>([](std::uint64_t i) {
      return static_cast<std::int64_t>(a_at(i) * b_at(i));
    }),
                kernel, a_, b_);
  }

  Array<float> a_, b_;
};

class Read : public SummingWorkload<cl_uint> {
  void prepare() override {
    declare(streaming(n(), 1));
    const auto word_at = [](std::uint64_t i) { return random_word(i); };
    data_ = array_of<cl_uint>(n(), word_at);
    const auto width = static_cast<unsigned>(axis("width"));
    const cl::Kernel kernel = shaped_kernel("memory_stream.cl", "read_all", width, store_option());
    const Tiles tiles(device(), kernel, n(), width, std::max(16 / width, 2U));
    set_up_sums(tiles, tiles.sums<cl_uint>(word_at), kernel, data_);
  }

  Array<cl_uint> data_;
};

void add_stream_rows(Family& family) {
  const auto add_sizes = [&](Variant& variant) -> Variant& {
    return variant.on_device_clock()
        .over("n", {family.uncached_size()}, family.all_sizes())
        .limited_by("memory");
  };
  add_sizes(family.add<Stream>("copy", "STREAM's copy over n floats.", "stream_copy", 1.0F, 0.0F))
      .peak_of("memory");
  add_sizes(family.add<Stream>("scale", "STREAM's scale over n floats.", "stream_scale", factor, 0.0F));
  add_sizes(family.add<Stream>("add", "STREAM's add over n floats.", "stream_sum", 1.0F, 1.0F));
  add_sizes(family.add<Stream>("triad", "STREAM's triad over n floats.", "stream_triad", 1.0F, factor));
  add_sizes(family.add<Dot>("dot", "The dot product of two arrays, to one sum for each work-group."));
  family.add<Read>("read", "Read n words in vectors of `width`.")
      .on_device_clock()
      .over("width", {family.device().by_shape(4U, 16U)}, powers_of_two(0, 4))
      .over("n", {family.uncached_size()})
      .peak_of("memory");
}

const Registration stream_rows("memory", 1, {"memory_stream.cl"}, add_stream_rows);

}  // namespace
}  // namespace clgauge::memory
