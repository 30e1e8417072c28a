// A reduction over data that is already on the device, until the answer is on the host.
#include "count.hpp"

#include <algorithm>
#include <boost/compute/algorithm/count.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

namespace clgauge::count {
namespace {

class Tuned : public Problem {
  void prepare() override {
    Problem::prepare();
    if (n() > std::uint64_t{1} << 36) throw Unsupported("the kernel counts in 32 bits");
    values_ = array_of<int>(n(), value_at);
    total_ = array_of<cl_uint>(1, [](std::uint64_t) { return 0; });
    host_total_.emplace(device().queue(), sizeof(cl_uint));
    const unsigned width = device().natural_width();
    const cl::Kernel kernel = shaped_kernel("count.cl", "count", width);
    tiles_ = Tiles(device(), kernel, n(), width, Tiles::any_depth);
    launch_ = tiles_.launch(kernel, values_, wanted, total_);
  }

  void submit() override { enqueue(launch_); }

  // The total runs on from trial to trial, and wraps.
  void wait() override {
    auto* total = host_total_->as<cl_uint>();
    queue().enqueueReadBuffer(total_.buffer(), CL_TRUE, 0, sizeof(cl_uint), total);
    growth_ = *total - previous_total_;
    previous_total_ = *total;
    answer_ = static_cast<cl_uint>(growth_ - tiles_.count());
  }

  // Checking is so cheap here that every trial gets it.
  void after_trial() override {
    const std::uint64_t launches = submissions_in_trial();
    if (growth_ != static_cast<cl_uint>(launches * (expected() + tiles_.count()))) {
      throw Failure("wrong answer: {} launches counted {}, expected {}", launches,
                    static_cast<cl_int>(growth_ - launches * tiles_.count()), launches * expected());
    }
    if (launches > 1) answer_ = expected();
  }

  void poison() override {
    Problem::poison();
    total_.poison();
    poison_values(std::span(&previous_total_, 1));
    *host_total_->as<cl_uint>() = previous_total_;
  }

  Array<int> values_;
  Array<cl_uint> total_;
  std::optional<PinnedMemory> host_total_;
  cl_uint previous_total_ = 0, growth_ = 0;
  Tiles tiles_;
  Launch launch_;
};

class Boost : public Problem {
  void prepare() override {
    Problem::prepare();
    // Its GPU reduction passes sizes through a float and undersizes a scratch buffer, both harmless at multiples
    // of 2^20. So we pad with values that do not count.
    constexpr std::uint64_t granule = 1 << 20;
    const std::uint64_t padded = info().type != "cpu" && n() > granule ? divide_up(n(), granule) * granule : n();
    if (padded >= std::uint64_t{1} << 31) throw Unsupported("Boost.Compute's indices have 32 bits");
    values_ = array_of<int>(padded, [size = n()](std::uint64_t i) { return i < size ? value_at(i) : 0; });
    buffer_ = boost::compute::buffer(values_.buffer()());
    queue_ = boost::compute::command_queue(queue()());
  }

  void submit() override {
    const auto first = boost::compute::make_buffer_iterator<int>(buffer_);
    answer_ = boost::compute::count(first, first + static_cast<std::ptrdiff_t>(values_.size()), wanted, queue_);
  }

  void wait() override {}

  Array<int> values_;
  boost::compute::buffer buffer_;
  boost::compute::command_queue queue_;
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
  family.add<Boost>("boost", "How often 4 occurs among n ints on the device, by Boost.Compute's count.")
      .over("n", family.sizes(), family.all_sizes())
      .limited_by("memory");
  family.add<Tuned>("tuned", "The same by one launch and a 4-byte read.")
      .on_both_clocks()
      .over("n", family.sizes(), family.all_sizes())
      .limited_by("memory");
  family.add<OnHost>("host", "The same by std::count on one core of the host.")
      .over("n", {1 << 10, 1 << 16, 1 << 20, 1 << 24}, family.all_sizes());
}

const Registration registration("count", 1, {"count.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::count
