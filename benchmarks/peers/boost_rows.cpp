// Scan and sort through Boost.Compute.
#include "opencl/boost_compute.hpp"

// After that header, which configures the library.
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/sort.hpp>

#include "families/algorithm/keys.hpp"

namespace clgauge::peers {
namespace {

template <typename Problem>
class BoostOnKeys : public Workload {
 protected:
  void prepare() override {
    algorithm::require_indexable(n());
    problem_ = Problem(n());
    declare(problem_.work());
    in_ = array_of<cl_uint>(n(), problem_.input());
    out_ = Array<cl_uint>(device(), n());
    boost_in_ = boost::compute::buffer(in_.buffer()());
    boost_out_ = boost::compute::buffer(out_.buffer()());
    boost_queue_.emplace(queue());
  }

  void poison() override { out_.poison(); }
  void check() override { out_.expect(problem_.answer()); }

  boost::compute::command_queue& boost_queue() { return *boost_queue_; }

  static auto at(const boost::compute::buffer& buffer, std::size_t index) {
    return boost::compute::make_buffer_iterator<cl_uint>(buffer, index);
  }

  Problem problem_;
  Array<cl_uint> in_, out_;
  boost::compute::buffer boost_in_, boost_out_;
  std::optional<BoostQueue> boost_queue_;
};

class BoostScan : public BoostOnKeys<algorithm::ScanProblem> {
  void submit() override {
    boost::compute::exclusive_scan(at(boost_in_, 0), at(boost_in_, n()), at(boost_out_, 0), boost_queue());
  }
};

// It sorts in place, and is not charged for getting the keys back.
class BoostSort : public BoostOnKeys<algorithm::SortProblem> {
  void before_trial() override {
    queue().enqueueCopyBuffer(in_.buffer(), out_.buffer(), 0, 0, in_.bytes());
    queue().finish();
  }
  void submit() override { boost::compute::sort(at(boost_out_, 0), at(boost_out_, n()), boost_queue()); }
};

void add_boost_rows(Family& family) {
  family.add<BoostScan>("scan_boost", "The exclusive prefix sum of n integers, by Boost.Compute.")
      .over("n", {1 << 24})
      .spare();
  family.add<BoostSort>("sort_boost", "Sort n 32-bit keys, by Boost.Compute.").over("n", {1 << 24}).spare();
}

const Registration boost_rows("algorithm", 0, {}, add_boost_rows);

}  // namespace
}  // namespace clgauge::peers
