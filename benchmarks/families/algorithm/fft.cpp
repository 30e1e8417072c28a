#include <complex>
#include <numbers>

#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

class Fft : public Algorithm {
 protected:
  [[nodiscard]] Code code() const override {
    return {{"algorithm_fft.cl"}, {"fft"}, fmt::format("-DPOINTS={}", points), floats * sizeof(float)};
  }

  void set_up() override {
    count_ = part_of(divide_up(size(), floats), 16);
    const std::uint64_t bytes = 2 * count_ * floats * sizeof(float);
    declare({.bytes = bytes, .working_set = bytes, .items = count_ * points, .item_unit = "point"});
    signals_ = input<float>(count_ * floats, [](cl_uint i) { return random_fraction(in_kinds(i)); });
    roots_ =
        input<float>(floats, [](cl_uint i) { return i % 2 == 0 ? root(i / 2).real() : root(i / 2).imag(); });
    spectra_ = output<float>(count_ * floats);
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {in_groups(count_, "fft", spectra_, signals_, roots_)};
  }

  void verify() const override {
    static const std::vector<double> spectra = spectra_of_kinds();
    // An element is about 18, and rounding moves it by about 2e-6. One wrong point moves it by about 1.
    ArrayOfNear(spectra_).expect([](cl_uint i) { return Near{spectra[in_kinds(i)], 2e-4}; });
  }

 private:
  static constexpr cl_uint points = 1024, floats = 2 * points, kinds = 8;

  // Where an element lies among the signals of all kinds, or their spectra.
  static cl_uint in_kinds(cl_uint index) { return kind_of(index / floats, kinds) * floats + index % floats; }

  static std::complex<double> root(cl_uint k) { return std::polar(1.0, -2 * std::numbers::pi * k / points); }

  // By the definition, which shares no step with the kernel.
  static std::vector<double> spectra_of_kinds() {
    const auto roots = generated<std::complex<double>>(points, root);
    std::vector<double> spectra;
    for (cl_uint kind = 0; kind < kinds; ++kind) {
      const auto signal = generated<std::complex<double>>(points, [=](std::uint64_t j) {
        return std::complex<double>(random_fraction(kind * floats + 2 * j),
                                    random_fraction(kind * floats + 2 * j + 1));
      });
      for (cl_uint k = 0; k < points; ++k) {
        std::complex<double> sum;
        for (cl_uint j = 0; j < points; ++j) sum += signal[j] * roots[j * k % points];
        spectra.insert(spectra.end(), {sum.real(), sum.imag()});
      }
    }
    return spectra;
  }

  std::uint64_t count_ = 0;
  Array<float> signals_, roots_, spectra_;
};

}  // namespace

void add_fft(Family& family) {
  add_algorithm<Fft>(
      family,
      {.name = "fft",
       .description = "Fourier transforms of 1024 complex fp32 points each, in local memory, over n floats.",
       .gpu_size = 1 << 24,
       .cpu_size = 1 << 20,
       .has_default_build = true});
}

}  // namespace clgauge::algorithm
