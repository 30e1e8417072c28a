// Transfers of a part of a buffer's rows, and of images.
#include <bit>

#include "families/transfer_journey.hpp"
#include "opencl/images.hpp"

namespace clgauge::transfer {
namespace {

using Triple = std::array<std::size_t, 3>;

// Of a shape that is nearly square, for about n words.
std::size_t row_length(std::uint64_t n) { return std::size_t{1} << std::bit_width(n) / 2; }

// A box of two slices of words, with a border round each that no transfer may touch.
struct Box {
  static constexpr std::size_t slices = 2;
  std::size_t width, height, border;

  [[nodiscard]] std::size_t row() const { return width + 2 * border; }
  [[nodiscard]] std::size_t slice() const { return row() * (height + 2); }
  [[nodiscard]] std::size_t words() const { return slices * slice() + 2 * row(); }

  // As OpenCL takes them, with rows in bytes.
  [[nodiscard]] Triple origin() const { return {border * sizeof(cl_uint), 1, 0}; }
  [[nodiscard]] Triple region() const { return {width * sizeof(cl_uint), height, slices}; }
  [[nodiscard]] std::size_t row_pitch() const { return row() * sizeof(cl_uint); }
  [[nodiscard]] std::size_t slice_pitch() const { return slice() * sizeof(cl_uint); }

  // What the word at this index must hold, if the rest is poison.
  cl_uint operator()(std::uint64_t index) const {
    const std::size_t x = index % row() - border, y = index % slice() / row() - 1, z = index / slice();
    return x < width && y < height && z < slices ? word_at((z * height + y) * width + x) : ~0U;
  }
};

// Each place has another border, so that no pitch or origin can stand in for another.
class Rectangles : public Journey {
 public:
  using Journey::Journey;

 private:
  void prepare() override {
    const std::size_t width = row_length(n());
    const std::size_t height = portion(divide_up(n(), Box::slices * width), 16);
    const Box a{width, height, 4}, b{width, height, 8}, c{width, height, 16}, d{width, height, 12};
    const auto first = device_words(b.words()), second = device_words(c.words());
    const auto source = host_words(Memory::pinned, a.words()), target = host_words(Memory::pinned, d.words());
    generate(source, a);

    const auto write = [=, this] {
      queue().enqueueWriteBufferRect(first.buffer(), CL_FALSE, b.origin(), a.origin(), a.region(),
                                     b.row_pitch(), b.slice_pitch(), a.row_pitch(), a.slice_pitch(),
                                     source.data());
    };
    const auto copy = [=, this] {
      queue().enqueueCopyBufferRect(first.buffer(), second.buffer(), b.origin(), c.origin(), b.region(),
                                    b.row_pitch(), b.slice_pitch(), c.row_pitch(), c.slice_pitch());
    };
    const auto read = [=, this] {
      queue().enqueueReadBufferRect(second.buffer(), CL_FALSE, c.origin(), d.origin(), c.region(),
                                    c.row_pitch(), c.slice_pitch(), d.row_pitch(), d.slice_pitch(),
                                    target.data());
    };
    set_legs(width * height * Box::slices,
             {{"clEnqueueWriteBufferRect", write, [=] { first.poison(); }, [=] { first.expect(b); }},
              {"clEnqueueCopyBufferRect", copy, [=] { second.poison(); }, [=] { second.expect(c); }},
              {"clEnqueueReadBufferRect", read, [=] { poison_values(target); }, [=] { expect(target, d); }}});
  }
};

// Of RGBA bytes, so that a pixel is a word.
class Images : public Journey {
 public:
  using Journey::Journey;

 private:
  static constexpr Triple corner = {0, 0, 0};

  void prepare() override {
    const std::size_t width = row_length(n()), height = portion(divide_up(n(), width), 16);
    require_image(info(), width, height, sizeof(cl_uint));
    region_ = {width, height, 1};
    const cl::Image2D first = new_image(), second = new_image(), third = new_image();
    const auto array = device_words(pixels());
    const auto source = host_words(Memory::pinned, pixels()), target = host_words(Memory::pinned, pixels());
    generate(source, word_at);

    set_legs(
        pixels(),
        {into(
             first, "clEnqueueWriteImage",
             [=, this] { queue().enqueueWriteImage(first, CL_FALSE, corner, region_, 0, 0, source.data()); }),
         into(second, "clEnqueueCopyImage",
              [=, this] { queue().enqueueCopyImage(first, second, corner, corner, region_); }),
         {"clEnqueueCopyImageToBuffer",
          [=, this] { queue().enqueueCopyImageToBuffer(second, array.buffer(), corner, region_, 0); },
          [=] { array.poison(); }, [=] { array.expect(word_at); }},
         into(third, "clEnqueueCopyBufferToImage",
              [=, this] { queue().enqueueCopyBufferToImage(array.buffer(), third, 0, corner, region_); }),
         {"clEnqueueReadImage",
          [=, this] { queue().enqueueReadImage(third, CL_FALSE, corner, region_, 0, 0, target.data()); },
          [=] { poison_values(target); }, [=] { expect(target, word_at); }}});
  }

  [[nodiscard]] std::size_t pixels() const { return region_[0] * region_[1]; }

  cl::Image2D new_image() {
    claim_device_words(pixels());
    return {device().context(), CL_MEM_READ_WRITE, {CL_RGBA, CL_UNSIGNED_INT8}, region_[0], region_[1]};
  }

  // Checked through a mapping, so that no leg is the witness of another.
  Leg into(const cl::Image2D& image, const char* call, std::function<void()> enqueue) {
    const auto poison = [=, this] {
      queue().enqueueFillImage(image, cl_uint4{{poison_byte, poison_byte, poison_byte, poison_byte}}, corner,
                               region_);
      queue().finish();
    };
    const auto check = [=, this] {
      std::size_t pitch = 0;
      void* mapped = queue().enqueueMapImage(image, CL_TRUE, CL_MAP_READ, corner, region_, &pitch, nullptr);
      const std::shared_ptr<const cl_uint> words(static_cast<cl_uint*>(mapped), [&](const cl_uint*) {
        clEnqueueUnmapMemObject(queue()(), image(), mapped, 0, nullptr, nullptr);
        drain(queue());
      });
      const std::size_t row_words = pitch / sizeof(cl_uint);
      for (std::size_t y = 0; y < region_[1]; ++y)
        expect_range<cl_uint>({words.get() + y * row_words, region_[0]}, y * region_[0], word_at);
    };
    return {call, std::move(enqueue), poison, check};
  }

  Triple region_{};
};

void add_region_rows(Family& family) {
  add_journey<Rectangles>(
      family,
      {{"write_rect", "clEnqueueWriteBufferRect of a box of about n pinned words, and a finish."},
       {"copy_rect", "clEnqueueCopyBufferRect of a box of about n words, between two pitches, and a finish."},
       {"read_rect", "clEnqueueReadBufferRect of a box of about n words to pinned memory, and a finish."}},
      "copy_rect");
  add_journey<Images>(
      family,
      {{"write_image", "clEnqueueWriteImage of about n pinned pixels of 4 bytes, and a finish."},
       {"copy_image", "clEnqueueCopyImage of about n pixels of 4 bytes, and a finish."},
       {"image_to_buffer", "clEnqueueCopyImageToBuffer of about n pixels of 4 bytes, and a finish."},
       {"buffer_to_image", "clEnqueueCopyBufferToImage of about n pixels of 4 bytes, and a finish."},
       {"read_image", "clEnqueueReadImage of about n pixels of 4 bytes to pinned memory, and a finish."}},
      "write_image");
}

const Registration region_rows("transfer", 0, {}, add_region_rows);

}  // namespace
}  // namespace clgauge::transfer
