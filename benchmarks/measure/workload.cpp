#include "measure/workload.hpp"

#include <algorithm>

namespace clgauge {
namespace {

void confirm_complete(const cl::Event& event, const char* call) {
  const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status == CL_COMPLETE) return;
  check_status(std::min(status, CL_SUCCESS), "a command");
  throw Failure("{} returned before its commands had completed", call);
}

}  // namespace

void Workload::attach(const Row& row, Device* device, TrialState& trial, double allowed_portion) {
  row_ = &row;
  device_ = device;
  trial_ = &trial;
  allowed_portion_ = allowed_portion;
}

std::uint64_t Workload::portion(std::uint64_t whole, std::uint64_t step) {
  can_take_portion_ = whole > step && !row_->has_users_size;
  if (!can_take_portion_ || allowed_portion_ == 1) return whole;
  const auto allowed = static_cast<std::uint64_t>(static_cast<double>(whole) * allowed_portion_);
  const std::uint64_t part = std::max(step, allowed / step * step);
  portion_taken_ = static_cast<double>(part) / static_cast<double>(whole);
  return part;
}

std::uint64_t Workload::overflowing_bytes() const {
  return overflowing(row_->is_host() ? host_cache_bytes() : info().cache_bytes);
}

bool Workload::exceeds_cache() const { return work_.working_set > overflowing_bytes(); }

// By the whole of the work, so that every portion runs the same program.
std::string Workload::store_option() const {
  const double whole_bytes = static_cast<double>(work_.working_set) / portion_taken_;
  return whole_bytes > static_cast<double>(overflowing_bytes()) ? "-DUNCACHED" : "";
}

void Workload::declare(const Work& work) {
  work_ = work;
  row_->is_host() ? claim_host_memory(work.working_set) : claim_device_memory(work.working_set);
}

void Workload::claim_device_memory(std::uint64_t bytes) {
  memory_share_ = std::max(memory_share_, require_memory(info(), bytes));
}

void Workload::claim_host_memory(std::uint64_t bytes) {
  memory_share_ = std::max(memory_share_, require_host_memory(bytes));
}

cl::Kernel Workload::shaped_kernel(const std::string& file, const std::string& name, unsigned width,
                                   const std::string& options) const {
  return device_->kernel(file, name, device_->shape_options(width) + " " + options);
}

void Workload::finish(const cl::CommandQueue& queue) const {
  cl::Event marker;
  if (trial_->is_checked) queue.enqueueMarkerWithWaitList(nullptr, &marker);
  queue.finish();
  if (trial_->is_checked) confirm_complete(marker, "clFinish");
}

void Workload::wait_for(const cl::Event& event) const {
  event.wait();
  if (trial_->is_checked) confirm_complete(event, "clWaitForEvents");
}

}  // namespace clgauge
