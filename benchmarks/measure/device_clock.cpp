#include "measure/device_clock.hpp"

#include <algorithm>

#include "opencl/launch.hpp"
#include "opencl/programs.hpp"
#include "support/stopwatch.hpp"
#include "support/units.hpp"

namespace clgauge {
namespace {

// A kernel of any length. Its program is its own, so that no row is timed beside it.
class BusyKernel {
 public:
  static constexpr double max_work = 0x1p36;

  explicit BusyKernel(const Device& device)
      : queue_(device.queue(Clock::device)),
        kernel_(build_source(device.context(), kernel_source("busy.cl")), "busy"),
        sink_(device.buffer(sizeof(cl_uint))),
        group_(std::min<std::size_t>(64, device.group_limit(kernel_))) {}

  // Work goes into longer loops first, and then into more groups, since some drivers cut long loops short.
  [[nodiscard]] BothClocks run(double work) const {
    const double rounds = std::min(work, 0x1p14);
    const auto groups = static_cast<std::size_t>(work / rounds);
    const Launch launch = {with_arguments(kernel_, sink_, static_cast<cl_uint>(rounds)), groups * group_,
                           group_};
    cl::Event event;
    const Stopwatch wall;
    launch.enqueue(queue_, &event);
    event.wait();
    const double wall_ns = wall.nanoseconds();
    return {span_ns({&event, 1}), wall_ns};
  }

 private:
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  cl::Buffer sink_;
  std::size_t group_;
};

}  // namespace

double span_ns(std::span<const cl::Event> events, Stamps stamps) {
  if (events.empty()) throw std::logic_error("a device row must pass event() to its commands");
  const auto between = [](const cl::Event& first, const cl::Event& last, Stamps which) {
    cl_ulong from = 0, to = 0;
    first.getProfilingInfo(which.from, &from);
    last.getProfilingInfo(which.to, &to);
    if (to < from) throw Failure("an event ends before it starts: start {} ns, end {} ns", from, to);
    return static_cast<double>(to - from);
  };
  for (const cl::Event& event : events) between(event, event, {});
  return between(events.front(), events.back(), stamps);
}

std::string BothClocks::disagreement() const {
  return fmt::format("the device's timer gives {} for work that took {} on the host's clock",
                     format_time(device_ns), format_time(wall_ns));
}

DeviceClock::DeviceClock(const Device& device)
    : resolution_ns_(static_cast<double>(device.info().timer_resolution_ns)) {
  const BusyKernel busy(device);
  try {
    roundtrip_ns_ = busy.run(1).wall_ns;
    for (int i = 0; i < 8; ++i) roundtrip_ns_ = std::min(roundtrip_ns_, busy.run(1).wall_ns);
    const double long_enough_ns = std::clamp(100 * roundtrip_ns_, 2e6, 20e6);

    // A busy host can only add to the wall time, so one launch that agrees settles it.
    double work = 16;
    for (int disagreements = 0; disagreements < 24 && work < BusyKernel::max_work;) {
      const BothClocks launch = busy.run(work);
      if (launch.wall_ns < long_enough_ns) {
        work *= std::clamp(1.2 * long_enough_ns / launch.wall_ns, 1.2, 8.0);
      } else if (agrees(launch)) {
        fault_.reset();
        return;
      } else {
        fault_ = launch.disagreement();
        ++disagreements;
        // It may have been the host that made this launch long enough.
        if (launch.wall_ns < 4 * long_enough_ns) work *= 1.25;
      }
    }
  } catch (const cl::Error& error) {
    if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) throw;
    fault_ = "the driver gives no timestamps";
  }
}

bool DeviceClock::agrees(const BothClocks& long_kernel) const {
  return long_kernel.device_ns >= 0.98 * long_kernel.wall_ns - 2 * roundtrip_ns_ - resolution_ns_ &&
         long_kernel.device_ns <= 1.01 * long_kernel.wall_ns + resolution_ns_;
}

bool DeviceClock::accounts_for(std::span<const cl::Event> events, double wall_ns) const {
  // A driver may hold a batch back until the wait, which is time well accounted for.
  const cl_ulong queued = events.front().getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
  const cl_ulong started = events.front().getProfilingInfo<CL_PROFILING_COMMAND_START>();
  const auto held_ns = static_cast<double>(started - std::min(queued, started));
  const double slack_ns = 200e3 + 2 * roundtrip_ns_ + resolution_ns_;
  return held_ns + span_ns(events) >= 0.9 * wall_ns - slack_ns;
}

bool DeviceClock::is_far_too_long(const BothClocks& trial) const {
  return trial.device_ns > 2 * trial.wall_ns + 1e6 + resolution_ns_;
}

}  // namespace clgauge
