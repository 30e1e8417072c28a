#include "layer/kernel_times.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "layer/pending_launches.hpp"
#include "layer/profiling.hpp"
#include "layer/window.hpp"

namespace clgauge::layer {
namespace {

using intercept::real;
using intercept::Table;

// An event costs a driver microseconds, so a kernel that is launched often is timed in a sample.
constexpr std::uint64_t samples_per_doubling = 256, widest_stride = 32;
constexpr size_t collect_from = 64, most_pending = 4096;

Table unwatched;
TallyOf tally_of = nullptr;
PendingLaunches& pending = *new PendingLaunches;

// How many launches this one stands for, or 0. One is picked in each stride: the same on any driver, but out
// of step with the program's own cycles.
std::uint64_t sample_weight(std::uint64_t launch) {
  const auto stride =
      std::clamp<std::uint64_t>(std::bit_floor(launch / samples_per_doubling), 1, widest_stride);
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const std::uint64_t picked = ((launch / stride * golden_ratio) >> 32) * stride >> 32;
  return launch % stride == picked ? stride : 0;
}

// `enqueue` takes the place for the event.
cl_int watch_launch(cl_command_queue queue, cl_kernel kernel, cl_event* wanted, auto enqueue) {
  if (kernel == nullptr || !is_counting.load(std::memory_order_relaxed)) return enqueue(wanted);
  Tally& launches = tally_of(kernel);
  const std::uint64_t weight = sample_weight(launches.count.fetch_add(1, std::memory_order_relaxed));
  if (weight != 0 && pending.size() >= collect_from) pending.collect();
  const bool is_sampled = weight != 0 && pending.size() < most_pending;

  cl_event own = nullptr;
  const cl_int status = enqueue(wanted == nullptr && is_sampled ? &own : wanted);
  if (status != CL_SUCCESS) {
    launches.count.fetch_sub(1, std::memory_order_relaxed);
  } else if (is_sampled) {
    if (wanted != nullptr) real.clRetainEvent(own = *wanted);
    pending.add({.queue = queue, .event = own, .tally = &launches, .stands_for = weight});
  }
  return status;
}

cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                    const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
                    cl_event* wanted) {
  return watch_launch(queue, kernel, wanted, [&](cl_event* event) {
    return unwatched.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                            wait_list, event);
  });
}

cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event* wait_list,
                   cl_event* wanted) {
  return watch_launch(queue, kernel, wanted, [&](cl_event* event) {
    return unwatched.clEnqueueTask(queue, kernel, waits, wait_list, event);
  });
}

template <auto Entry, class Result, class... Arguments>
Result then_collect(Arguments... arguments) {
  const Result result = (unwatched.*Entry)(arguments...);
  pending.collect();
  return result;
}

template <auto... Entries>
void collect_after(Table& table) {
  ((table.*Entries = then_collect<Entries>), ...);
}

}  // namespace

Tally& launches_by_name(cl_kernel kernel) {
  std::array<char, 128> name;
  if (real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr) ==
      CL_SUCCESS) {
    return tally("kernel", name.data());
  }
  return tally("kernel", intercept::name_of(kernel));
}

void time_kernels(Table& table, TallyOf launches_of) {
  tally_of = launches_of;
  enable_profiling(table);
  unwatched = table;
  table.clEnqueueNDRangeKernel = launch_range;
  table.clEnqueueTask = launch_task;
  // The calls by which a program learns that its work is done, and its last ones. At exit it is too late.
  collect_after<&Table::clFinish, &Table::clWaitForEvents, &Table::clGetEventInfo,
                &Table::clEnqueueReadBuffer, &Table::clEnqueueReadBufferRect, &Table::clEnqueueReadImage,
                &Table::clEnqueueMapBuffer, &Table::clEnqueueMapImage, &Table::clEnqueueSVMMap,
                &Table::clEnqueueSVMMemcpy, &Table::clReleaseCommandQueue, &Table::clReleaseKernel,
                &Table::clReleaseContext>(table);
}

}  // namespace clgauge::layer
