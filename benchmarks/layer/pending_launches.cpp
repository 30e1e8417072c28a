#include "layer/pending_launches.hpp"

namespace clgauge::layer {
namespace {

using intercept::query_value;
using intercept::real;

// A launch that failed, or whose timestamps make no sense, is left out of the sample.
void add_device_time(const PendingLaunches::Launch& launch) {
  const auto timestamp = [&](cl_profiling_info name) {
    return query_value<cl_ulong>(real.clGetEventProfilingInfo, launch.event, name);
  };
  const cl_ulong start = timestamp(CL_PROFILING_COMMAND_START), end = timestamp(CL_PROFILING_COMMAND_END);
  if (start == 0 || end < start) return;
  launch.tally->ns.fetch_add((end - start) * launch.stands_for, std::memory_order_relaxed);
  launch.tally->sampled.fetch_add(launch.stands_for, std::memory_order_relaxed);
}

}  // namespace

void PendingLaunches::add(const Launch& launch) {
  const std::lock_guard lock(mutex_);
  added_.push_back(launch);
  ++size_;
}

void PendingLaunches::collect() {
  if (size() == 0 || requests_++ != 0) return;
  collect_alone();
  if (requests_ > 1) collect_alone();  // only once more, or threads that poll could hold this one for ever
  requests_ = 0;
}

void PendingLaunches::collect_alone() {
  {
    const std::lock_guard lock(mutex_);
    for (const Launch& launch : added_) by_queue_[launch.queue].push_back(launch);
    added_.clear();
  }
  for (auto& [queue, launches] : by_queue_) {
    for (; !launches.empty() && intercept::has_ended(launches.front().event); launches.pop_front(), --size_) {
      add_device_time(launches.front());
      real.clReleaseEvent(launches.front().event);
    }
  }
  std::erase_if(by_queue_, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace clgauge::layer
