// A reduction over data that is already on the device, until the answer is on the host.
#include "families/count.hpp"

#include <algorithm>

#include "opencl/boost_compute.hpp"
#include "opencl/partial_sums.hpp"

namespace clgauge::count {
namespace {

class Tuned : public Problem {
  void prepare() override {
    Problem::prepare();
    values_ = array_of<int>(n(), value_at);
    const unsigned width = device().natural_width();
    // With one load at a time, a GPU's last tiles leave its memory idle. A CPU reads ahead by itself.
    const unsigned loads = info().by_shape(4U, 1U);
    const cl::Kernel kernel = shaped_kernel("count.cl", "count", width, fmt::format("-DLOADS={}", loads));
    const Tiles tiles(device(), kernel, n(), width, Tiles::any_depth, loads);
    expected_sums_ = tiles.sums<int>([](std::uint64_t i) { return value_at(i) == wanted ? 1 : 0; });
    sums_ = PartialSums<int>(device(), tiles.count());
    launch_ = tiles.launch(kernel, sums_, values_, wanted);
  }

  void submit() override { enqueue(launch_); }
  void wait() override { answer_ = sums_.total<std::int64_t>(queue()); }
  void after_trial() override { sums_.release(queue()); }

  void poison() override {
    Problem::poison();
    sums_.poison();
  }

  void check() override {
    sums_.expect([&](std::uint64_t tile) { return expected_sums_[tile]; });
    Problem::check();
  }

  Array<int> values_;
  PartialSums<int> sums_;
  std::vector<int> expected_sums_;
  Launch launch_;
};

class Boost : public Problem {
  void prepare() override {
    Problem::prepare();
    // Its GPU reduction passes sizes through a float and undersizes a scratch buffer, both harmless at
    // multiples of 2^20. So we pad with values that do not count.
    constexpr std::uint64_t granule = 1 << 20;
    const std::uint64_t padded =
        info().type != "cpu" && n() > granule ? divide_up(n(), granule) * granule : n();
    if (padded >= std::uint64_t{1} << 31) throw Unsupported("Boost.Compute's indices have 32 bits");
    values_ = array_of<int>(padded, [size = n()](std::uint64_t i) { return i < size ? value_at(i) : 0; });
    buffer_ = boost::compute::buffer(values_.buffer()());
    queue_.emplace(queue());
  }

  void submit() override {
    const auto first = boost::compute::make_buffer_iterator<int>(buffer_);
    answer_ =
        boost::compute::count(first, first + static_cast<std::ptrdiff_t>(values_.size()), wanted, *queue_);
  }

  Array<int> values_;
  boost::compute::buffer buffer_;
  std::optional<BoostQueue> queue_;
};

class OnHost : public Problem {
  void prepare() override {
    Problem::prepare();
    values_ = generated<int>(n(), value_at);
  }

  void submit() override { answer_ = std::count(values_.begin(), values_.end(), wanted); }

  std::vector<int> values_;
};

void add_rows(Family& family) {
  family.add<Boost>("boost", "Count the 4s among n ints on the device, by Boost.Compute.")
      .ends(Ending::on_return)
      .over("n", family.sizes(), family.all_sizes())
      .limited_by("memory");
  family
      .add<Tuned>("tuned",
                  "Count the 4s among n ints on the device in one launch, and add up its groups on the host.")
      .on_both_clocks()
      .over("n", family.sizes(), family.all_sizes())
      .limited_by("memory")
      .spare("/device/n:(1024|65536|1048576)$");
  family.add<OnHost>("host", "Count the 4s among n ints by std::count, on one core of the host.")
      .over("n", {1 << 10, 1 << 16, 1 << 20, 1 << 24}, family.all_sizes());
}

const Registration registration("count", 2, {"count.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::count
