// Launches whose device time is still to be read.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "layer/intercept/dispatch.hpp"
#include "layer/tallies.hpp"

namespace clgauge::layer {

// The program's own threads read the times, since a callback would wake a thread of the driver for each
// launch. No lock is held across a call to the driver, which may be inside a callback of the program's.
class PendingLaunches {
 public:
  struct Launch {
    cl_command_queue queue;
    cl_event event;  // a reference that `collect` releases
    Tally* tally;
    std::uint64_t stands_for;  // launches
  };

  void add(const Launch& launch);

  // Adds the time of those that have ended to their tallies. Never waits.
  void collect();

  [[nodiscard]] size_t size() const { return size_.load(std::memory_order_relaxed); }

 private:
  void collect_alone();

  std::atomic<size_t> size_ = 0;
  std::atomic<size_t> requests_ = 0;  // The thread that raises it from 0 collects for all who ask meanwhile.
  std::mutex mutex_;
  std::vector<Launch> added_;  // under `mutex_`
  std::map<cl_command_queue, std::deque<Launch>> by_queue_;
};

}  // namespace clgauge::layer
