#include "slowdown.hpp"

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

// The commands between two waits. They share one stretched device clock, so that the time from the start of
// one to the end of another grows by the delays of all between them, even those without an event.
struct Batch {
  std::optional<Clock::time_point> first_delayed_launch;
  double delay_share = 0;
  double fixed_delay_ns = 0;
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

// Polling an event until it is complete is a wait too.
cl_int get_event_info(cl_event event, cl_event_info name, size_t room, void* value, size_t* size) {
  const cl_int status = real.clGetEventInfo(event, name, room, value, size);
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr &&
      *static_cast<cl_int*>(value) == CL_COMPLETE) {
    spend_delay();
  }
  return status;
}

cl_ulong delayed(cl_ulong timestamp, const Command& command, bool at_end) {
  Batch& batch = *command.batch;
  if (!batch.first_delayed_launch) {
    return timestamp;
  }
  const cl_ulong origin = batch.device_origin.value_or(timestamp);
  batch.device_origin = origin;
  const double stretch = static_cast<double>(static_cast<cl_long>(timestamp - origin)) * batch.delay_share;
  const double own_delay = at_end && command.hit ? settings.delay_ns : 0;
  return timestamp + static_cast<cl_ulong>(std::llround(stretch + command.earlier_delay_ns + own_delay));
}

cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size) {
  const cl_int status = real.clGetEventProfilingInfo(event, name, room, value, size);
  const auto found = commands.find(event);
  if (status != CL_SUCCESS || value == nullptr || found == commands.end()) {
    return status;
  }
  auto& timestamp = *static_cast<cl_ulong*>(value);
  const bool at_end = name >= CL_PROFILING_COMMAND_END;
  if (settings.fault == Fault::reverse_event && found->second.hit && at_end) {
    // Far enough back to come before the start of a whole batch too.
    constexpr cl_ulong one_second = 1'000'000'000;
    timestamp =
        query_value<cl_ulong>(real.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START) - one_second;
  } else {
    timestamp = delayed(timestamp, found->second, at_end);
  }
  return status;
}

}  // namespace

void start_delay(cl_kernel kernel) {
  if (!current->first_delayed_launch) {
    current->first_delayed_launch = Clock::now();
    current->delay_share = settings.delay_share(name_of(kernel));
  }
}

// The delay is spent after the real wait: before it, the device's own work would hide it.
void spend_delay() {
  if (const auto start = current->first_delayed_launch) {
    const auto now = Clock::now();
    const Nanoseconds delay = Nanoseconds(current->fixed_delay_ns) + (now - *start) * current->delay_share;
    current = std::make_shared<Batch>();
    while (Clock::now() - now < delay) {
    }
  } else if (current.use_count() > 1) {
    current = std::make_shared<Batch>();
  }
}

void note_command(const cl_event* event, bool hit) {
  if (event != nullptr) {
    adopt(*event);
    commands[*event] = {current, current->fixed_delay_ns, hit};
  }
  if (hit) {
    current->fixed_delay_ns += settings.delay_ns;
  }
}

void hook_slowdown(Table& table) {
  hook(table, &Table::clFinish, waiting<&Table::clFinish>);
  hook(table, &Table::clWaitForEvents, waiting<&Table::clWaitForEvents>);
  hook(table, &Table::clGetEventInfo, get_event_info);
  hook(table, &Table::clGetEventProfilingInfo, get_profiling_info);
}

}  // namespace fault_driver
