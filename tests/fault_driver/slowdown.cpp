#include "slowdown.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <optional>
#include <unordered_map>

#include "settings.hpp"

namespace fault_driver {
namespace {

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

// A spin cannot be shorter than a look at the clock, nor end between two looks. So every delay, even one of
// 0%, has this much added, and what one spin overshoots comes off the next.
constexpr Nanoseconds least_spin{200};
// A CPU device's workers go to sleep just after a wait. A launch that comes a moment later has to wake them,
// so a delay of 2% cost PoCL 14%. After this long they sleep whatever the delay.
constexpr Nanoseconds least_spin_on_cpu{4000};

// The commands between two waits. They share one stretched device clock, so that the time from the start of
// one to the end of another grows by the delays of all between them, even those without an event.
struct Batch {
  std::optional<Clock::time_point> first_delayed_launch;
  double stretch = 0;  // the share by which time grows
  double fixed_delay_ns = 0;
  Nanoseconds least_spin{0};
  std::optional<cl_ulong> device_origin;
};

struct Command {
  std::shared_ptr<Batch> batch;
  double earlier_delay_ns = 0;
  bool hit = false;
};

std::shared_ptr<Batch> current = std::make_shared<Batch>();
std::unordered_map<cl_event, Command> commands;

template <auto Entry, class... Arguments>
cl_int waiting(Arguments... arguments) {
  const cl_int status = (real.*Entry)(arguments...);
  spend_delay();
  return status;
}

cl_int finish(cl_command_queue queue) {
  return settings.fault == Fault::early_finish ? real.clFlush(queue) : waiting<&Table::clFinish>(queue);
}

// Polling an event until it is complete is a wait too.
cl_int get_event_info(cl_event event, cl_event_info name, size_t room, void* value, size_t* size) {
  const cl_int status = real.clGetEventInfo(event, name, room, value, size);
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr &&
      *static_cast<cl_int*>(value) == CL_COMPLETE) {
    spend_delay();
  }
  return status;
}

cl_ulong stretched(cl_ulong timestamp, cl_ulong origin, double share) {
  const auto elapsed = static_cast<double>(static_cast<cl_long>(timestamp - origin));
  return timestamp + static_cast<cl_ulong>(std::llround(elapsed * share));
}

cl_ulong timestamp_in_batch(cl_ulong timestamp, const Command& command, bool at_end) {
  Batch& batch = *command.batch;
  const cl_ulong origin = batch.device_origin.value_or(timestamp);
  batch.device_origin = origin;
  const double delay_ns = command.earlier_delay_ns + (at_end && command.hit ? settings.delay_ns : 0);
  return stretched(timestamp, origin, batch.stretch) +
         (batch.first_delayed_launch ? std::llround(delay_ns) : 0);
}

cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size) {
  const cl_int status = real.clGetEventProfilingInfo(event, name, room, value, size);
  if (status != CL_SUCCESS || value == nullptr) {
    return status;
  }
  auto& timestamp = *static_cast<cl_ulong*>(value);
  const bool at_end = name >= CL_PROFILING_COMMAND_END;
  const std::lock_guard lock(bookkeeping);
  const auto found = commands.find(event);
  if (settings.fault == Fault::no_timer) {
    timestamp = name - CL_PROFILING_COMMAND_QUEUED;
  } else if (settings.fault == Fault::scale_timer && settings.kernel.empty()) {
    static const cl_ulong origin = timestamp;
    timestamp = stretched(timestamp, origin, settings.share() - 1);
  } else if (found == commands.end()) {
    return status;
  } else if (settings.fault == Fault::reverse_event && found->second.hit && at_end) {
    // Far enough back to come before the start of a whole batch too.
    constexpr cl_ulong one_second = 1'000'000'000;
    timestamp =
        query_value<cl_ulong>(real.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START) - one_second;
  } else {
    timestamp = timestamp_in_batch(timestamp, found->second, at_end);
  }
  return status;
}

bool runs_on_cpu(cl_kernel kernel) {
  auto* const context = query_value<cl_context>(real.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT);
  auto* const device = query_value<cl_device_id>(real.clGetContextInfo, context, CL_CONTEXT_DEVICES);
  return (query_value<cl_device_type>(real.clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) !=
         0;
}

void spin(Clock::time_point start, Nanoseconds delay) {
  static Nanoseconds overshoot{0};
  const Nanoseconds due = delay - overshoot;
  Nanoseconds spent{0};
  while (spent < due) {
    spent = Clock::now() - start;
  }
  overshoot = std::min(spent - due, least_spin / 2);  // More than that was an interruption.
}

}  // namespace

void start_delay(cl_kernel kernel) {
  if (!current->first_delayed_launch) {
    current->first_delayed_launch = Clock::now();
    current->stretch = settings.share(name_of(kernel));
    static const bool on_cpu = runs_on_cpu(kernel);
    current->least_spin = on_cpu ? least_spin_on_cpu : least_spin;
  }
}

void scale_timer_of_batch() { current->stretch = settings.share() - 1; }

// The delay is spent after the real wait: before it, the device's own work would hide it.
void spend_delay() {
  const std::lock_guard lock(bookkeeping);
  if (const auto start = current->first_delayed_launch) {
    const auto now = Clock::now();
    const Nanoseconds delay = current->least_spin + Nanoseconds(current->fixed_delay_ns) +
                              (now - *start + current->least_spin) * current->stretch;
    current = std::make_shared<Batch>();
    spin(now, delay);
  } else if (current.use_count() > 1 || current->stretch != 0) {
    current = std::make_shared<Batch>();
  }
}

void note_command(const cl_event* event, bool hit) {
  const std::lock_guard lock(bookkeeping);
  if (event != nullptr) {
    adopt(*event);
    commands[*event] = {current, current->fixed_delay_ns, hit};
  }
  if (hit) {
    current->fixed_delay_ns += settings.delay_ns;
  }
}

void hook_slowdown(Table& table) {
  table.clFinish = finish;
  table.clWaitForEvents = waiting<&Table::clWaitForEvents>;
  table.clGetEventInfo = get_event_info;
  table.clGetEventProfilingInfo = get_profiling_info;
}

}  // namespace fault_driver
