// Boost.Compute, kept to OpenCL 1.2, and a queue for it that leaves nothing behind.
#pragma once

#include "opencl/opencl.hpp"

// Its own switch for this would hide the newer names from the rest of the program too.
#include <boost/compute/cl.hpp>
#undef BOOST_COMPUTE_CL_VERSION_2_0
#undef BOOST_COMPUTE_CL_VERSION_2_1
#undef BOOST_COMPUTE_CL_VERSION_2_2

#include <boost/compute/algorithm/count.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/utility/program_cache.hpp>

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
