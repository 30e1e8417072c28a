#include "layer/capture/capture.hpp"

#include <cstdlib>
#include <functional>
#include <numeric>

#include "layer/capture/full_lists.hpp"
#include "layer/capture/handles.hpp"
#include "layer/capture/ordering.hpp"
#include "layer/capture/owned.hpp"
#include "layer/capture/workload.hpp"
#include "layer/window.hpp"

namespace clgauge::layer::capture {
namespace {

// A first launch is often a small trial, so one with this many times its work-items is saved too.
constexpr std::uint64_t much_larger = 4;
constexpr std::uint64_t most_postponements = 3, ns_always_allowed = 100'000'000;

const std::uint64_t loaded_ns = now_ns();
std::atomic<std::uint64_t> spent_ns = 0;

// The variable has each name between spaces.
bool is_wanted(const std::string& name) {
  static const char* const only = std::getenv("CLGAUGE_CAPTURE_ONLY");
  return only == nullptr || std::string_view(only).contains(" " + name + " ");
}

// Only while saving has taken less time than the program itself.
bool can_afford_another() { return 2 * spent_ns < now_ns() - loaded_ns + ns_always_allowed; }

// One launch that this thread has been chosen to save. Whatever goes wrong, the program's launch goes on.
class Attempt {
 public:
  // Of all threads and processes, one gets each kernel.
  static std::optional<Attempt> claim(cl_kernel handle, std::uint64_t items) {
    std::optional<Attempt> attempt;
    Kernels::with(handle, [&](const Kernel& kernel) {
      std::uint64_t saved = kernel.saved_items->load();
      if (items == 0 || (saved != 0 && (items / much_larger < saved || !can_afford_another()))) return;
      if (!is_wanted(kernel.name) || (*kernel.postponed >= most_postponements && may_wait_for_program()))
        return;
      if (kernel.saved_items->compare_exchange_strong(saved, items)) attempt = Attempt(kernel, items, saved);
    });
    return attempt;
  }

  bool before_launch(cl_command_queue queue, cl_kernel handle, Ranges ranges,
                     std::span<const cl_event> wait_list) {
    return guarded([&] { snapshot_.emplace(queue, handle, kernel_, std::move(ranges)); }) &&
           guarded([&] { await_turn(queue, wait_list); }, /*is_our_time=*/false) &&
           guarded([&] { snapshot_->read_inputs(); });
  }

  void after_launch(cl_event event) {
    if (!guarded([&] { require(real.clWaitForEvents(1, &event), "its launch"); }, /*is_our_time=*/false))
      return;
    guarded([&] {
      snapshot_->read_outputs();
      mark_full_lists(*snapshot_);
      snapshot_->repeat();
      write_record(record_name(), workload_of(*snapshot_));
    });
  }

  // Leaves the kernel to a later launch.
  void resign() const { kernel_.saved_items->store(earlier_items_); }

 private:
  Attempt(Kernel kernel, std::uint64_t items, std::uint64_t earlier_items)
      : kernel_(std::move(kernel)), items_(items), earlier_items_(earlier_items) {}

  [[nodiscard]] std::string record_name() const { return fmt::format("launch-{}-{}", kernel_.key, items_); }

  bool guarded(const std::function<void()>& step, bool is_our_time = true) {
    const std::uint64_t start_ns = now_ns();
    try {
      step();
      if (is_our_time) spent_ns += now_ns() - start_ns;
      return true;
    } catch (const Postponed& error) {
      ++*kernel_.postponed;
      note_refusal(error);
      resign();
    } catch (const std::exception& error) {
      note_refusal(error);
    }
    return false;
  }

  // Among the tallies, since the disk may be what is wrong.
  void note_refusal(const std::exception& error) const {
    tally("refusal", fmt::format("{} {}", kernel_.key, error.what())).add(0);
  }

  Kernel kernel_;
  std::uint64_t items_, earlier_items_;
  std::optional<Snapshot> snapshot_;
};

// `enqueue` takes the place for the event.
cl_int capture_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                      const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
                      cl_event* wanted, const auto& enqueue) {
  if (!is_counting || queue == nullptr || global == nullptr || dimensions - 1 > 2 ||
      (waits > 0 && wait_list == nullptr))
    return enqueue(wanted);
  auto attempt = Attempt::claim(
      kernel, std::accumulate(global, global + dimensions, std::uint64_t{1}, std::multiplies()));
  if (!attempt) return enqueue(wanted);
  const auto sizes = [&](const size_t* first) {
    return std::vector(first, first + (first != nullptr ? dimensions : 0));
  };
  const bool is_ready =
      attempt->before_launch(queue, kernel, {sizes(offset), sizes(global), sizes(local)}, {wait_list, waits});

  cl_event own = nullptr;
  const cl_int status = enqueue(is_ready && wanted == nullptr ? &own : wanted);
  if (status != CL_SUCCESS) attempt->resign();
  if (status == CL_SUCCESS && is_ready) attempt->after_launch(wanted != nullptr ? *wanted : own);
  if (own != nullptr) real.clReleaseEvent(own);
  return status;
}

cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                    const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
                    cl_event* wanted) {
  return capture_launch(queue, kernel, dimensions, offset, global, local, waits, wait_list, wanted,
                        [&](cl_event* event) {
                          return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                             waits, wait_list, event);
                        });
}

cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event* wait_list,
                   cl_event* wanted) {
  const size_t one = 1;
  return capture_launch(
      queue, kernel, 1, nullptr, &one, &one, waits, wait_list, wanted,
      [&](cl_event* event) { return real.clEnqueueTask(queue, kernel, waits, wait_list, event); });
}

}  // namespace

void install(Table& table) {
  track_programs(table);
  track_kernels(table);
  track_handles(table);
  track_ordering(table);
  table.clEnqueueNDRangeKernel = launch_range;
  table.clEnqueueTask = launch_task;
}

}  // namespace clgauge::layer::capture
