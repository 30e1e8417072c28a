#include "layer/capture/ordering.hpp"

#include <atomic>
#include <thread>
#include <variant>

#include "layer/capture/owned.hpp"
#include "layer/capture/registry.hpp"

namespace clgauge::layer::capture {
namespace {

using Queues =
    Registry<cl_command_queue, std::monostate, &Table::clRetainCommandQueue, &Table::clReleaseCommandQueue>;
using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

constexpr int patience_ms = 250;

std::atomic<long> open_user_events = 0;
thread_local bool is_in_callback = false;

template <auto Entry, class... Arguments>
cl_command_queue create_queue(Arguments... arguments) {
  return Queues::add((real.*Entry)(arguments...));
}

cl_event create_user_event(cl_context context, cl_int* status) {
  cl_event event = real.clCreateUserEvent(context, status);
  if (event != nullptr) ++open_user_events;
  return event;
}

cl_int end_user_event(cl_event event, cl_int outcome) {
  const cl_int status = real.clSetUserEventStatus(event, outcome);
  if (status == CL_SUCCESS) --open_user_events;
  return status;
}

cl_int set_callback(cl_event event, cl_int when, EventCallback callback, void* data) {
  using Call = std::pair<EventCallback, void*>;
  if (callback == nullptr) return real.clSetEventCallback(event, when, callback, data);
  const EventCallback marked = [](cl_event ended, cl_int status, void* pending) {
    const std::unique_ptr<Call> call(static_cast<Call*>(pending));
    const bool was_in_callback = std::exchange(is_in_callback, true);
    call->first(ended, status, call->second);
    is_in_callback = was_in_callback;
  };
  auto* const call = new Call(callback, data);
  const cl_int status = real.clSetEventCallback(event, when, marked, call);
  if (status != CL_SUCCESS) delete call;
  return status;
}

}  // namespace

void track_ordering(Table& table) {
  Queues::hook(table);
  table.clCreateCommandQueue = create_queue<&Table::clCreateCommandQueue>;
  table.clCreateCommandQueueWithProperties = create_queue<&Table::clCreateCommandQueueWithProperties>;
  table.clCreateUserEvent = create_user_event;
  table.clSetUserEventStatus = end_user_event;
  table.clSetEventCallback = set_callback;
}

bool is_queue(void* handle) { return Queues::find(static_cast<cl_command_queue>(handle)).has_value(); }

bool may_wait_for_program() { return is_in_callback || open_user_events > 0; }

void await_turn(cl_command_queue queue, std::span<const cl_event> wait_list) {
  if (is_in_callback) throw Postponed("it is launched only from callbacks, which must not wait");
  cl_event marker = nullptr;
  require(real.clEnqueueMarkerWithWaitList(queue, static_cast<cl_uint>(wait_list.size()),
                                           wait_list.empty() ? nullptr : wait_list.data(), &marker),
          "clEnqueueMarkerWithWaitList");
  const auto owner = owned<&Table::clReleaseEvent>(marker);
  real.clFlush(queue);
  Queues::for_each(real.clFlush);  // it may wait for commands that the program has yet to send off
  for (int waited_ms = 0; open_user_events > 0 && !intercept::has_ended(marker); ++waited_ms) {
    if (waited_ms == patience_ms) throw Postponed("each of its launches waited for a user event");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  require(real.clWaitForEvents(1, &marker), "clWaitForEvents");
}

}  // namespace clgauge::layer::capture
