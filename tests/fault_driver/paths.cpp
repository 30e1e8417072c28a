// The faults of the less common calls: transfers of regions and of shared memory, and callbacks.
#include <array>
#include <tuple>

#include "dispatch.hpp"
#include "settings.hpp"

namespace fault_driver {
namespace {

// `Place` is that of the region among the call's arguments.
template <auto Entry, size_t Place, class... Arguments>
cl_int without_last_row(Arguments... arguments) {
  std::tuple changed(arguments...);
  const size_t* region = std::get<Place>(changed);
  const std::array<size_t, 3> shorter = {region[0], region[1] - 1, region[2]};
  std::get<Place>(changed) = shorter.data();
  return std::apply(real.*Entry, changed);
}

template <auto Entry, size_t Place>
void shorten(Table& table, std::string_view call) {
  if (settings.kernel == call) {
    table.*Entry = without_last_row<Entry, Place>;
  }
}

template <class... Rest>
cl_int without_last_word(cl_command_queue queue, cl_bool blocking, void* target, const void* source,
                         size_t size, Rest... rest) {
  return real.clEnqueueSVMMemcpy(queue, blocking, target, source, size - sizeof(cl_uint), rest...);
}

template <class... Arguments>
cl_int set_twice(Arguments... arguments) {
  real.clSetEventCallback(arguments...);
  return real.clSetEventCallback(arguments...);
}

}  // namespace

void hook_paths(Table& table) {
  if (settings.fault == Fault::repeat_callback) {
    table.clSetEventCallback = set_twice;
  }
  if (settings.fault != Fault::short_transfer) {
    return;
  }
  shorten<&Table::clEnqueueWriteBufferRect, 5>(table, "clEnqueueWriteBufferRect");
  shorten<&Table::clEnqueueCopyBufferRect, 5>(table, "clEnqueueCopyBufferRect");
  shorten<&Table::clEnqueueReadBufferRect, 5>(table, "clEnqueueReadBufferRect");
  shorten<&Table::clEnqueueWriteImage, 4>(table, "clEnqueueWriteImage");
  shorten<&Table::clEnqueueCopyImage, 5>(table, "clEnqueueCopyImage");
  shorten<&Table::clEnqueueCopyImageToBuffer, 4>(table, "clEnqueueCopyImageToBuffer");
  shorten<&Table::clEnqueueCopyBufferToImage, 5>(table, "clEnqueueCopyBufferToImage");
  shorten<&Table::clEnqueueReadImage, 4>(table, "clEnqueueReadImage");
  if (settings.kernel == "clEnqueueSVMMemcpy") {
    table.clEnqueueSVMMemcpy = without_last_word;
  }
}

}  // namespace fault_driver
