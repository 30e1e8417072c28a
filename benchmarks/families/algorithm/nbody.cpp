#include <array>

#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

// The bodies stand on a few sites, so the host need only add up the pull of each site's whole mass.
class NBody : public Algorithm {
 protected:
  [[nodiscard]] Code code() const override {
    return {{"algorithm_nbody.cl"}, {"nbody"}, fmt::format("-DTILE={}", tile), tile * sizeof(cl_float4)};
  }

  void set_up() override {
    count_ = side_of(size());
    targets_ = part_of(count_, group().items());
    declare({.working_set = (count_ + targets_) * sizeof(cl_float4),
             .items = std::uint64_t{count_} * targets_,
             .item_unit = "pair",
             .is_slow = true});
    bodies_ = input<float>(4 * count_, [](cl_uint i) {
      return i % 4 == 3 ? mass_of(i / 4) : coordinate_of(kind_of(i / 4, sites), i % 4);
    });
    pulls_ = output<float>(4 * targets_);
    work_out_pulls();
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    return {for_items(targets_, "nbody", pulls_, bodies_, count_, targets_, softening)};
  }

  void verify() const override {
    ArrayOfNear(pulls_).expect([&](cl_uint i) { return expected_[kind_of(i / 4, sites)][i % 4]; });
  }

 private:
  static constexpr cl_uint tile = 256, sites = 128;
  static constexpr float softening = 0.25F;

  static float mass_of(cl_uint body) { return 1.5F + random_fraction(body, 1) / 2; }
  static float coordinate_of(cl_uint site, cl_uint axis) { return random_fraction(3 * site + axis, 2); }

  void work_out_pulls() {
    std::array<double, sites> masses{};
    for (cl_uint body = 0; body < count_; ++body) masses[kind_of(body, sites)] += mass_of(body);

    // A term is rounded within its tile, among the tiles, and in its own making, where rsqrt counts thrice.
    const double share_lost =
        static_cast<double>(std::min(tile, count_) + divide_up(count_, tile) + 32) * CL_FLT_EPSILON;
    for (cl_uint site = 0; site < sites; ++site) {
      for (cl_uint other = 0; other < sites; ++other) {
        const auto way = [&](cl_uint axis) {
          return double{coordinate_of(other, axis)} - coordinate_of(site, axis);
        };
        const double squared = way(0) * way(0) + way(1) * way(1) + way(2) * way(2) + softening;
        const double potential = masses[other] / std::sqrt(squared);
        for (cl_uint axis = 0; axis < 4; ++axis) {
          const double term = axis == 3 ? potential : way(axis) * potential / squared;
          expected_[site][axis].value += term;
          expected_[site][axis].error += share_lost * std::abs(term);
        }
      }
    }
  }

  cl_uint count_ = 0, targets_ = 0;
  Array<float> bodies_, pulls_;
  std::array<std::array<Near, 4>, sites> expected_{};
};

}  // namespace

void add_nbody(Family& family) {
  add_algorithm<NBody>(
      family, {"nbody", "The gravity between n pairs of bodies in fp32, by rsqrt and tiles in local memory.",
               1 << 30, 1 << 22});
}

}  // namespace clgauge::algorithm
