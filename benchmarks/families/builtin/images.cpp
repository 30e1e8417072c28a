// The functions that read and write images, in each common format, addressing mode and shape.
#include <algorithm>

#include "families/builtin/known_faults.hpp"
#include "families/builtin/picture.hpp"
#include "families/builtin/probe.hpp"
#include "opencl/images.hpp"

namespace clgauge::builtin {
namespace {

constexpr const char* images_file = "builtin_images.cl";
constexpr std::size_t pixel_bytes = 16;

struct Addressing {
  const char* name;
  cl_addressing_mode mode;
  bool is_normalized;
};

constexpr Addressing addressings[] = {{"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE, false},
                                      {"clamp", CL_ADDRESS_CLAMP, false},
                                      {"repeat", CL_ADDRESS_REPEAT, true},
                                      {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT, true}};

// Every image is new, so a trial does it all, and keeps what went wrong for check().
class ImageCheck : public Workload {
 public:
  explicit ImageCheck(bool is_of_known_faults) : is_of_known_faults_(is_of_known_faults) {}

 private:
  static constexpr int width = Picture::width, height = Picture::height, pixels = Picture::pixels;

  void prepare() override {
    require_images(info());
    read_ = device().kernel(images_file, "read_pixels");
    write_ = device().kernel(images_file, "write_pixels");
    shapes_ = device().kernel(images_file, "read_shapes");
  }

  void submit() override {
    for (const Picture& picture : pictures(CL_MEM_READ_ONLY)) {
      const bool is_plain = picture.name == "rgba float";
      for (const Addressing& addressing : std::span(addressings).first(is_plain ? 4 : 1))
        try_reading(picture, addressing);
      if (is_plain) try_shapes(picture);
    }
    for (const Picture& picture : pictures(CL_MEM_WRITE_ONLY)) try_writing(picture);
  }

  void poison() override {
    faults_.clear();
    tried_ = 0;
  }

  void check() override {
    if (tried_ == 0) throw Unsupported("the device has none of these formats");
    remark("functions", std::uint64_t{tried_});
    fail_on(faults_, tried_);
  }

  [[nodiscard]] std::vector<Picture> pictures(cl_mem_flags access) const {
    std::vector<cl::ImageFormat> formats;
    device().context().getSupportedImageFormats(access, CL_MEM_OBJECT_IMAGE2D, &formats);
    std::vector<Picture> chosen = Picture::in_formats(formats);
    std::erase_if(chosen, [&](const Picture& picture) {
      if (is_of_known_faults_) return !picture.is_garbled_by_pocl() && !picture.loses_alpha_in_pocl();
      return excuses_pocl() && picture.is_garbled_by_pocl();
    });
    return chosen;
  }

  [[nodiscard]] bool excuses_pocl() const {
    return !is_of_known_faults_ && info().platform_name == platform::pocl;
  }

  // At the centres of the pixels, and of a frame two pixels wide around them.
  void try_reading(Picture picture, const Addressing& addressing) {
    std::vector<cl_float2> places;
    std::vector<int> sources;
    for (int y = -2; y < height + 2; ++y) {
      for (int x = -2; x < width + 2; ++x) {
        const auto centre = [&](int at, int size) {
          return static_cast<float>((at + 0.5) / (addressing.is_normalized ? size : 1));
        };
        places.push_back({{centre(x, width), centre(y, height)}});
        const int column = addressed(addressing.mode, x, width), row = addressed(addressing.mode, y, height);
        sources.push_back(std::min(column, row) < 0 ? -1 : row * width + column);
      }
    }
    const cl::Image2D image(device().context(), copied, picture.format, width, height, 0,
                            picture.bytes.data());
    const cl::Sampler sampler(device().context(), addressing.is_normalized, addressing.mode,
                              CL_FILTER_NEAREST);
    const cl::Buffer at = buffer_with(device(), places);
    const auto read =
        run(sources.size(), sources.size(), read_, at, image, sampler, cl_int{*picture.suffix()});
    note(fmt::format("read_image{} on {} with {}", picture.suffix(), picture.name, addressing.name),
         misread(picture, read, sources));
  }

  void try_shapes(Picture picture) {
    const cl::Context& context = device().context();
    constexpr int depth = Picture::depth;
    void* data = picture.bytes.data();
    const cl::Image1D line(context, copied, picture.format, pixels, data);
    const cl::Image2DArray layers(context, copied, picture.format, depth, width, height / depth, 0, 0, data);
    const cl::Image3D volume(context, copied, picture.format, width, height / depth, depth, 0, 0, data);
    const auto read = run(pixels, std::size_t{3} * pixels, shapes_, line, layers, volume);
    const auto sources = generated<int>(pixels, [](auto i) { return i; });
    std::size_t slot = 0;
    for (const char* shape : {"image1d_t", "image2d_array_t", "image3d_t"}) {
      note(fmt::format("read_imagef on {}", shape),
           misread(picture, std::span(read).subspan(slot++ * pixels * pixel_bytes), sources));
    }
  }

  void try_writing(const Picture& picture) {
    std::vector<std::byte> colours(pixels * pixel_bytes), stored(picture.bytes.size());
    for (int i = 0; i < 4 * pixels; ++i)
      picture.seen_as().store(colours, i, picture.channel(i / 4, i % 4).value);
    poison_values(std::span(stored));
    const cl::Image2D image(device().context(), CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, picture.format,
                            width, height, 0, stored.data());
    const cl::Buffer source = buffer_with(device(), colours);
    enqueue({with_arguments(write_, image, source, cl_int{*picture.suffix()}), pixels});
    queue().enqueueReadImage(image, CL_TRUE, {0, 0, 0}, {width, height, 1}, 0, 0, stored.data());
    note(fmt::format("write_image{} on {}", picture.suffix(), picture.name), picture.mismatch(stored));
  }

  template <typename... Args>
  std::vector<std::byte> run(std::size_t items, std::size_t results, const cl::Kernel& kernel,
                             const Args&... args) {
    const Array<std::byte> output(device(), results * pixel_bytes);
    output.poison();
    enqueue({with_arguments(kernel, output, args...), items});
    return content_of<std::byte>(device(), output);
  }

  [[nodiscard]] std::string misread(const Picture& picture, std::span<const std::byte> read,
                                    const std::vector<int>& sources) const {
    const Type type = picture.seen_as();
    for (std::size_t i = 0; i < 4 * sources.size(); ++i) {
      if (i % 4 == 3 && excuses_pocl() && picture.loses_alpha_in_pocl()) continue;
      const Answer answer = picture.channel(sources[i / 4], i % 4);
      if (answer.allows(type.load(read, i), type)) continue;
      return fmt::format("gives {} in {} of pixel {}, expected {}", type.text(type.load(read, i)),
                         "rgba"[i % 4], sources[i / 4], type.text(answer.value));
    }
    return "";
  }

  void note(const std::string& call, const std::string& fault) {
    ++tried_;
    if (!fault.empty()) faults_.push_back({call, fmt::format("wrong answer: {} {}", call, fault)});
  }

  static constexpr cl_mem_flags copied = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;

  bool is_of_known_faults_;
  cl::Kernel read_, write_, shapes_;
  std::vector<Fault> faults_;
  std::size_t tried_ = 0;
};

void add_image_checks(Family& family) {
  family
      .add<ImageCheck>("image", "Check the functions that read and write images, in each common format.",
                       false)
      .check_only();
}

void add_image_fault_row(Family& family) {
  family
      .add<ImageCheck>(
          "narrow_pixels",
          fmt::format("Look for a fault that the `builtin` rows let pass on {}.", platform::pocl), true)
      .check_only()
      .spare();
}

const Registration image_fault_row("known_fault", 0, {images_file}, add_image_fault_row);
const Registration image_checks("builtin", 0, {images_file}, add_image_checks);

}  // namespace
}  // namespace clgauge::builtin
