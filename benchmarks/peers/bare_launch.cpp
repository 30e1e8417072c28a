// launch/roundtrip without the engine, to show what the engine adds.
#include "families/launch.hpp"
#include "measure/statistics.hpp"
#include "support/stopwatch.hpp"

namespace clgauge::peers {
namespace {

class BareLoop : public KernelWorkload<cl_uint> {
  void prepare() override {
    empty_ = device().kernel("launch.cl", "empty");
    output_ = Array<cl_uint>(device(), launch::work_items);
    launch_ = launch::over_4x4(with_arguments(device().kernel("launch.cl", "mark"), output_));
  }

  void submit() override {
    const std::array<std::size_t, 2> range = {4, 4};
    cl_command_queue plain = queue()();
    cl_int status = CL_SUCCESS;
    for (double& time : times_) {
      const Stopwatch watch;
      status |= clEnqueueNDRangeKernel(plain, empty_(), 2, nullptr, range.data(), range.data(), 0, nullptr,
                                       nullptr);
      status |= clFinish(plain);
      time = watch.nanoseconds();
    }
    check_status(status, "the bare loop");
    set_own_time(median(times_));
  }

  void check() override {
    enqueue(launch_);
    output_.expect(launch::marked);
  }

  cl::Kernel empty_;
  std::vector<double> times_ = std::vector<double>(101);
};

void add_rows(Family& family) {
  family.add<BareLoop>("bare_loop", "The median roundtrip in a loop of nothing but the two C calls.");
}

const Registration registration("launch", 0, {}, add_rows);

}  // namespace
}  // namespace clgauge::peers
