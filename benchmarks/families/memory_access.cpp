// Other ways to reach memory than streaming: with gaps, at random, locally, through images, atomically.
#include <algorithm>
#include <bit>

#include "families/memory.hpp"
#include "opencl/images.hpp"

namespace clgauge::memory {
namespace {

// Reads some of n words, at the places that place_of(0), place_of(1), ... gives.
class Gather : public SummingWorkload<cl_uint> {
 protected:
  template <typename Function>
  void set_up(const char* name, std::uint64_t reads, cl_ulong parameter, const Function& place_of) {
    declare(
        {.bytes = reads * sizeof(cl_uint), .working_set = n() * sizeof(cl_uint), .is_slow = n() > 1 << 22});
    data_ = array_of<cl_uint>(n(), word_at);
    const cl::Kernel kernel = shaped_kernel("memory_access.cl", name, device().natural_width());
    const Tiles tiles(device(), kernel, reads, 1, 16);
    set_up_sums(tiles, tiles.sums<cl_uint>([&](std::uint64_t i) { return word_at(place_of(i)); }), kernel,
                data_, parameter);
  }

 private:
  Array<cl_uint> data_;
};

class Strided : public Gather {
  void prepare() override {
    allow_smaller_n();
    const std::uint64_t stride = axis("stride");
    set_up("read_strided", divide_up(n(), stride), stride, [=](std::uint64_t i) { return i * stride; });
  }
};

class Random : public Gather {
  void prepare() override {
    if (n() > std::uint64_t{1} << 32) throw Unsupported("its places have 32 bits");
    allow_smaller_n();
    set_up("read_random", divide_up(n(), 16), n(), [size = n()](std::uint64_t i) {
      const cl_uint mixed = static_cast<cl_uint>(i) * 0x9E3779B9;
      return static_cast<cl_uint>((mixed ^ mixed >> 15) * 0x85EBCA6B) * size >> 32;
    });
  }
};

class Local : public KernelWorkload<cl_uint> {
  // As in the kernel.
  static constexpr cl_uint starts = 256, window = 32;
  static constexpr cl_uint advance = window + 8;

  void prepare() override {
    const auto width = static_cast<unsigned>(axis("width"));
    const cl::Kernel kernel = shaped_kernel("memory_read.cl", "read_local", width);
    const std::size_t group = group_size(device(), kernel);
    const std::uint64_t per_round = std::uint64_t{window} * width;
    const auto rounds = static_cast<cl_uint>(
        std::clamp<std::uint64_t>(n() / per_round / group, 1, info().by_shape(64, 4096)));
    const std::size_t items =
        portion(balanced_items(device(), kernel, n() / per_round / rounds), group * info().compute_units);
    declare({.bytes = items * rounds * per_round * sizeof(cl_uint), .is_slow = n() > 1 << 26});

    table_ = array_of<cl_uint>(std::uint64_t{starts + window} * width, word_at);
    output_ = Array<cl_uint>(device(), items);
    launch_ = {with_arguments(kernel, output_, table_, rounds, advance), items, group};

    std::vector<cl_uint> window_sums(starts);
    for (std::uint64_t start = 0; start < starts; ++start) {
      for (cl_uint i = 0; i < per_round; ++i)
        window_sums[start] += (i / width % 4 * 2 + 1) * word_at(start * width + i);
    }
    expected_.resize(group);
    for (std::size_t item = 0; item < group; ++item) {
      for (std::size_t round = 0; round < rounds; ++round)
        expected_[item] += window_sums[(item + round * advance) % starts];
    }
  }

  void check() override {
    output_.expect([&](std::uint64_t item) { return expected_[item % expected_.size()]; });
  }

  Array<cl_uint> table_;
  std::vector<cl_uint> expected_;
};

class Image : public SummingWorkload<cl_uint> {
  static constexpr std::size_t channels = 4;

  void prepare() override {
    const std::size_t band = info().by_shape(8, 1);  // BAND in the kernel
    const auto width_bits = static_cast<cl_uint>(std::bit_width(n() / channels) / 2);
    const std::size_t width = std::size_t{1} << width_bits;
    const std::size_t height = portion(divide_up(n(), channels * width * band) * band, band);
    const std::uint64_t bytes = width * height * channels * sizeof(float);
    require_image(info(), width, height, channels * sizeof(float));
    declare({.bytes = bytes, .working_set = bytes});
    write_image(width, height);

    const cl::Kernel kernel = shaped_kernel("memory_image.cl", "read_image", 1);
    const Tiles tiles(device(), kernel, width * height, 1, 4);
    const auto pixel_sum = [=](std::uint64_t i) {
      const std::uint64_t column = i / band;
      const std::uint64_t pixel =
          (((column >> width_bits) * band + i % band) << width_bits) + (column & (width - 1));
      cl_uint sum = 0;
      for (std::size_t k = 0; k < channels; ++k)
        sum += std::bit_cast<cl_uint>(float_at(pixel * channels + k));
      return sum;
    };
    set_up_sums(tiles, tiles.sums<cl_uint>(pixel_sum), kernel, image_, width_bits);
  }

  // In slabs, so that the host needs no copy of it all.
  void write_image(std::size_t width, std::size_t height) {
    image_ = cl::Image2D(device().context(), CL_MEM_READ_ONLY, {CL_RGBA, CL_FLOAT}, width, height);
    const std::size_t row = width * channels;
    const std::size_t slab_rows =
        std::min(height, divide_up(worker_count() * chunk_bytes / sizeof(float), row));
    std::vector<float> slab(slab_rows * row);
    for (std::size_t top = 0; top < height; top += slab_rows) {
      generate(std::span(slab), [=](std::uint64_t i) { return float_at(top * row + i); });
      queue().enqueueWriteImage(image_, CL_TRUE, {0, top, 0}, {width, std::min(slab_rows, height - top), 1},
                                0, 0, slab.data());
    }
  }

  cl::Image2D image_;
};

class Atomics : public KernelWorkload<cl_uint> {
 public:
  explicit Atomics(const char* kernel) : kernel_(kernel) {}

 private:
  static constexpr std::uint64_t bins = 1024;  // as in the kernel

  void prepare() override {
    allow_smaller_n(bins);
    declare({.items = n(), .item_unit = "op", .is_slow = true});
    output_ = Array<cl_uint>(device(), bins);
    const cl::Kernel kernel = shaped_kernel("memory_access.cl", kernel_, device().natural_width());
    launch_ = Tiles(device(), kernel, n(), 1, /*depth=*/4096).launch(kernel, output_);
  }

  // The bins start from poison, which is -1.
  void check() override {
    output_.expect(
        [&](std::uint64_t bin) { return trial().since_poison * ((n() + bins - 1 - bin) / bins) - 1; });
  }

  const char* kernel_;
};

void add_access_rows(Family& family) {
  const auto by_shape = [&](unsigned gpu_power, unsigned cpu_power) {
    return Values{std::uint64_t{1} << family.device().by_shape(gpu_power, cpu_power)};
  };
  family.add<Strided>("strided", "Read every `stride`th of n words; the rate has only the words read.")
      .on_device_clock()
      .over("stride", {2, 16}, powers_of_two(0, 5))
      .over("n", {family.uncached_size()})
      .limited_by("memory")
      .spare();
  family.add<Random>("random", "Read a sixteenth of n words, at random places.")
      .on_device_clock()
      .over("n", {family.uncached_size()}, family.all_sizes())
      .limited_by("memory");
  family.add<Local>("local", "About n reads of a word from local memory, in vectors of `width`.")
      .on_device_clock()
      .over("width", {family.device().by_shape(4U, 16U)}, powers_of_two(0, 4))
      .over("n", by_shape(33, 28));
  family.add<Image>("image", "Read about n floats as the RGBA pixels of a two-dimensional image.")
      .on_device_clock()
      .over("n", {std::min(family.uncached_size(), by_shape(28, 24).front())})
      .limited_by("memory");
  family
      .add<Atomics>("atomic_global", "n atomic increments, spread over 1,024 words of global memory.",
                    "increment_global")
      .on_device_clock()
      .over("n", by_shape(24, 20));
  family
      .add<Atomics>("atomic_local",
                    "n atomic increments, spread over 1,024 words of each group's local memory.",
                    "increment_local")
      .on_device_clock()
      .over("n", by_shape(30, 22));
}

const Registration access_rows("memory", 0, {"memory_access.cl", "memory_image.cl"}, add_access_rows);

}  // namespace
}  // namespace clgauge::memory
