// A queue for Boost.Compute that leaves nothing behind.
#pragma once

#include <boost/compute/command_queue.hpp>
#include <boost/compute/utility/program_cache.hpp>

#include "harness/opencl.hpp"

namespace clgauge {

// The library keeps its programs loaded for good, which would slow later rows. This releases them.
class BoostQueue : public boost::compute::command_queue {
 public:
  explicit BoostQueue(const cl::CommandQueue& queue)
      : command_queue(queue()), programs_(boost::compute::program_cache::get_global_cache(get_context())) {}
  ~BoostQueue() { programs_->clear(); }
  BoostQueue(const BoostQueue&) = delete;
  BoostQueue& operator=(const BoostQueue&) = delete;

 private:
  boost::shared_ptr<boost::compute::program_cache> programs_;
};

}  // namespace clgauge
