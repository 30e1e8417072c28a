// Pi by the midpoint rule: arithmetic with no memory traffic.
#include "families/pi.hpp"

#include "opencl/partial_sums.hpp"
#include "opencl/programs.hpp"

namespace clgauge::pi {
namespace {

constexpr unsigned terms_per_division = 64;

// Those of term(), with the division as one, and the addition to the sum.
constexpr unsigned flops_per_term = 6;

enum class Method { one_group, plain, tuned };

// The terms in tiles, each of which one work-group sums.
template <typename Real>
class InTiles : public Problem {
 public:
  explicit InTiles(Method method) : method_(method) {}

 protected:
  static constexpr bool is_fp64 = std::is_same_v<Real, double>;

  void prepare() override {
    if (is_fp64) info().require("cl_khr_fp64");
    declare_terms(method_ == Method::one_group);
    kernel_ = device().kernel("pi.cl", kernel_name(), build_options());
    tiles_ = method_ == Method::one_group
                 ? Tiles::single(std::min<std::size_t>(256, device().group_limit(kernel_)), n())
                 : Tiles(device(), kernel_, n(), method_ == Method::tuned ? width() * terms_per_division : 1,
                         Tiles::any_depth);
  }

  void check() override { check_sum<Real>(roundings_in_tile() + static_cast<double>(tiles_.count())); }

  [[nodiscard]] const char* kernel_name() const { return method_ == Method::tuned ? "pi_tuned" : "pi_plain"; }

  [[nodiscard]] std::string build_options() const {
    // Without a shape, a group has many work-items on any device.
    return fmt::format("{} -DREAL={} -DRUN={}",
                       method_ == Method::one_group ? "" : device().shape_options(width()),
                       is_fp64 ? "double" : "float", terms_per_division);
  }

  [[nodiscard]] Launch launch_into(const cl::Kernel& kernel, const cl::Buffer& sums) const {
    return tiles_.launch(kernel, sums, static_cast<Real>(step()));
  }

  [[nodiscard]] double roundings_in_tile() const { return tiles_.sum_depth() + 4 * terms_per_division; }

  cl::Kernel kernel_;
  Tiles tiles_;

 private:
  [[nodiscard]] unsigned width() const { return info().by_shape(1U, 16U); }

  Method method_;
};

template <typename Real>
class OnDevice : public InTiles<Real> {
  using Base = InTiles<Real>;
  using Base::Base, Base::tiles_, Base::queue;

  void prepare() override {
    Base::prepare();
    sums_ = PartialSums<Real>(this->device(), tiles_.count());
    launch_ = this->launch_into(this->kernel_, sums_.buffer());
  }

  void submit() override { this->enqueue(launch_); }
  void wait() override { this->sum_ = sums_.template total<double>(queue()); }
  void after_trial() override { sums_.release(queue()); }

  void poison() override {
    Base::poison();
    sums_.poison();
  }

  // Each partial sum on its own: in the total of a long float sum, a lost one could pass for rounding.
  void check() override {
    const auto expected = [&](std::uint64_t tile) {
      return reference_sum(tiles_.begin(tile), tiles_.end(tile), this->n());
    };
    sums_.expect(expected, this->roundings_in_tile() * std::numeric_limits<Real>::epsilon());
    Base::check();
  }

  PartialSums<Real> sums_;
  Launch launch_;
};

class FromScratch : public InTiles<double> {
 public:
  FromScratch() : InTiles(Method::tuned) {}

 private:
  void before_trial() override { context_ = cl::Context(); }

  void submit() override {
    context_ = cl::Context(info().handle);
    const cl::CommandQueue queue(context_, info().handle);
    const cl::Kernel kernel(build_source(context_, source_, build_options()), kernel_name());
    // A new buffer could hold the last trial's sums, so it starts from poison.
    std::vector<double> sums(tiles_.count(), std::nan(""));
    const cl::Buffer buffer(context_, CL_MEM_COPY_HOST_PTR, std::span(sums).size_bytes(), sums.data());
    launch_into(kernel, buffer).enqueue(queue);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, std::span(sums).size_bytes(), sums.data());
    sum_ = std::reduce(sums.begin(), sums.end());
  }

  std::string source_ = kernel_source("pi.cl");
  cl::Context context_;
};

class OnHost : public Problem {
  void submit() override {
    double sum = 0;
    const double spacing = step();
    for (std::uint64_t i = 0, terms = n(); i < terms; ++i) sum += term(i, spacing);
    sum_ = sum;
  }

  void check() override { check_sum<double>(static_cast<double>(n())); }
};

void add_rows(Family& family) {
  using Fp64 = OnDevice<double>;
  family.add<Fp64>("one_group", "Pi from n terms in fp64, on 256 work-items in one group.", Method::one_group)
      .over("n", {1 << 20}, {1 << 16, 1 << 24})
      .spare();
  over_sizes(
      family.add<Fp64>("plain", "Pi from n terms in fp64 on the whole device, with one division a term.",
                       Method::plain),
      family)
      .limited_by("fp64", flops_per_term)
      .spare("n:(65536|16777216)$");
  over_sizes(family.add<Fp64>("tuned", "Pi from n terms in fp64, each evaluated, with 64 sharing a division.",
                              Method::tuned),
             family)
      .on_both_clocks()
      .limited_by("fp64", flops_per_term)
      .spare("/device/");
  over_sizes(family.add<OnDevice<float>>("fp32", "Pi from n terms by the tuned kernel in single precision.",
                                         Method::tuned),
             family)
      .limited_by("fp32", flops_per_term)
      .spare();
  family
      .add<FromScratch>("from_scratch",
                        "Pi from nothing: a context, a cached build, a launch, a read and a sum.")
      .ends(Ending::on_return)
      .over("n", {1 << 24})
      .spare();
  family.add<OnHost>("host", "Pi from n terms in a plain loop, on one core of the host.")
      .over("n", {1 << 20}, {1 << 16, 1 << 24});
}

const Registration registration("pi", 1, {"pi.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::pi
