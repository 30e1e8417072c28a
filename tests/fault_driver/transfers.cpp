// Commands that move data. They may fall short, and the blocking ones are where a delay is spent.
#include <tuple>

#include "dispatch.hpp"
#include "settings.hpp"
#include "slowdown.hpp"
#include "waste.hpp"

namespace fault_driver {
namespace {

size_t moved(const char* command, size_t size) {
  const bool hit =
      settings.fault == Fault::short_transfer && settings.selects(command) && size > sizeof(cl_uint);
  return hit ? size - sizeof(cl_uint) : size;
}

template <auto Entry, class Result, class... Arguments>
Result enqueuing(Arguments... arguments) {
  if (settings.fault == Fault::more_instructions && settings.kernel.empty()) {
    waste_instructions();
  }
  const Result result = (real.*Entry)(arguments...);
  note_command(std::get<cl_event*>(std::tuple(arguments...)), false);
  return result;
}

template <auto Entry, class Result, class... Arguments>
Result maybe_blocking(cl_command_queue queue, cl_mem buffer, cl_bool blocking, Arguments... arguments) {
  const auto result = enqueuing<Entry, Result>(queue, buffer, blocking, arguments...);
  if (blocking != CL_FALSE) spend_delay();
  return result;
}

template <class... Rest>
cl_int read(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
            Rest... rest) {
  return maybe_blocking<&Table::clEnqueueReadBuffer, cl_int>(queue, buffer, blocking, offset,
                                                             moved("read", size), rest...);
}

template <class... Rest>
cl_int write(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
             Rest... rest) {
  return maybe_blocking<&Table::clEnqueueWriteBuffer, cl_int>(queue, buffer, blocking, offset,
                                                              moved("write", size), rest...);
}

template <class... Rest>
cl_int copy(cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to, size_t size,
            Rest... rest) {
  return enqueuing<&Table::clEnqueueCopyBuffer, cl_int>(queue, source, target, from, to, moved("copy", size),
                                                        rest...);
}

template <class... Rest>
cl_int fill(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size, size_t offset,
            size_t size, Rest... rest) {
  return enqueuing<&Table::clEnqueueFillBuffer, cl_int>(queue, buffer, pattern, pattern_size, offset,
                                                        moved("fill", size), rest...);
}

}  // namespace

void hook_transfers(Table& table) {
  hook(table, &Table::clEnqueueReadBuffer, read);
  hook(table, &Table::clEnqueueWriteBuffer, write);
  hook(table, &Table::clEnqueueCopyBuffer, copy);
  hook(table, &Table::clEnqueueFillBuffer, fill);
  hook(table, &Table::clEnqueueMapBuffer, maybe_blocking<&Table::clEnqueueMapBuffer>);
  hook(table, &Table::clEnqueueUnmapMemObject, enqueuing<&Table::clEnqueueUnmapMemObject>);
  hook(table, &Table::clEnqueueMarkerWithWaitList, enqueuing<&Table::clEnqueueMarkerWithWaitList>);
}

}  // namespace fault_driver
