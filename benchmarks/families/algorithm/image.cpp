#include "families/algorithm/variants.hpp"
#include "opencl/images.hpp"

namespace clgauge::algorithm {
namespace {

class ImageFilter : public Algorithm {
 protected:
  [[nodiscard]] Code code() const override { return {{"algorithm_image.cl"}, {"image_filter"}}; }

  void prepare() override {
    require_images(info());
    Algorithm::prepare();
  }

  void set_up() override {
    width_ = side_of(size());
    height_ = part_of(width_, 16);
    require_image(info(), width_, height_, channels);
    const std::uint64_t pixels = width_ * height_, bytes = pixels * channels;
    declare({.bytes = 2 * bytes, .working_set = 2 * bytes, .items = pixels, .item_unit = "pixel"});
    claim_device_memory(3 * bytes);

    across_ = Line(width_, 1);
    down_ = Line(height_, 2);
    staged_ = output<cl_uchar>(bytes);
    staged_.generate([&](cl_uint i) { return sum_at(i, across_.plain, down_.plain); });
    const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
    in_ = cl::Image2D(device().context(), CL_MEM_READ_ONLY, format, width_, height_);
    out_ = cl::Image2D(device().context(), CL_MEM_WRITE_ONLY, format, width_, height_);
    wrapping_ = cl::Sampler(device().context(), CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST);
    copy_staged_to(in_);
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {over_plane(width_, height_, "image_filter", out_, in_, wrapping_, shift)};
  }

  void poison() override {
    Algorithm::poison();
    copy_staged_to(out_);
  }

  void verify() const override {
    device().queue().enqueueCopyImageToBuffer(out_, staged_.buffer(), {}, {width_, height_, 1}, 0);
    // OpenCL allows the write 0.6 of a level, and sets no bound on blending. Texture units round to a level.
    ArrayOfNear(staged_).expect(
        [&](cl_uint i) { return Near{sum_at(i, across_.filtered, down_.filtered), 2}; });
  }

 private:
  static constexpr cl_uint channels = 4, shift = 37;

  // A pixel is its column's colour plus its row's, so the filter can be applied to each line of colours
  // alone.
  struct Line {
    Line() = default;
    Line(cl_uint length, std::uint64_t seed) {
      // No sum comes near 255, which is poison.
      plain =
          generated<double>(length * channels, [=](std::uint64_t i) { return random_below(120, i, seed); });
      filtered = generated<double>(length * channels, [&](cl_uint i) {
        const auto at = [&](cl_uint place) { return plain[place * channels + i % channels]; };
        const cl_uint x = i / channels;
        const double blurred = (at(std::max(x, 1U) - 1) + 2 * at(x) + at(std::min(x + 1, length - 1))) / 4;
        return std::lerp(blurred, at((x + shift) % length), 0.25);
      });
    }

    std::vector<double> plain, filtered;
  };

  [[nodiscard]] double sum_at(cl_uint byte, const std::vector<double>& across,
                              const std::vector<double>& down) const {
    return across[byte % (width_ * channels)] + down[byte / (width_ * channels) * channels + byte % channels];
  }

  void copy_staged_to(const cl::Image2D& image) const {
    device().queue().enqueueCopyBufferToImage(staged_.buffer(), image, 0, {}, {width_, height_, 1});
    device().queue().finish();
  }

  cl_uint width_ = 0, height_ = 0;
  Line across_, down_;
  Array<cl_uchar> staged_;
  cl::Image2D in_, out_;
  cl::Sampler wrapping_;
};

}  // namespace

void add_image_filter(Family& family) {
  add_algorithm<ImageFilter>(
      family,
      {"image_filter",
       "Blur a square 8-bit RGBA image of n pixels into another, through a linear and a repeating sampler.",
       1 << 22, 1 << 16});
}

}  // namespace clgauge::algorithm
