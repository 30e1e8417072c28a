// Commands that move data. They may fall short, and the blocking ones are where a delay is spent.
#include <span>
#include <tuple>
#include <vector>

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

// In random data, each bit differs from the word before half of the time.
bool is_compressible(std::span<const cl_uint> words) {
  int random_bits = 0;
  for (int bit = 0; bit < 32; ++bit) {
    size_t changes = 0;
    for (size_t i = 1; i < words.size(); ++i) {
      changes += (words[i] ^ words[i - 1]) >> bit & 1;
    }
    random_bits += changes > words.size() / 4 && changes < words.size() * 3 / 4 ? 1 : 0;
  }
  return random_bits < 28;
}

template <class... Rest>
cl_int write(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
             const void* data, Rest... rest) {
  constexpr size_t sample = 4096;
  if (settings.fault == Fault::refuse_patterns && size >= sample * sizeof(cl_uint) &&
      is_compressible({static_cast<const cl_uint*>(data), sample})) {
    return CL_INVALID_VALUE;
  }
  return maybe_blocking<&Table::clEnqueueWriteBuffer, cl_int>(queue, buffer, blocking, offset,
                                                              moved("write", size), data, rest...);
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

template <class... Rest>
void* map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
          size_t size, Rest... rest) {
  if (settings.fault == Fault::discrete && settings.kernel == "map") {
    std::vector<char> staging(size);
    real.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, staging.data(), 0, nullptr, nullptr);
  }
  return maybe_blocking<&Table::clEnqueueMapBuffer, void*>(queue, buffer, blocking, flags, offset, size,
                                                           rest...);
}

}  // namespace

void hook_transfers(Table& table) {
  table.clEnqueueReadBuffer = read;
  table.clEnqueueWriteBuffer = write;
  table.clEnqueueCopyBuffer = copy;
  table.clEnqueueFillBuffer = fill;
  table.clEnqueueMapBuffer = map;
  table.clEnqueueUnmapMemObject = enqueuing<&Table::clEnqueueUnmapMemObject>;
  table.clEnqueueMarkerWithWaitList = enqueuing<&Table::clEnqueueMarkerWithWaitList>;
}

}  // namespace fault_driver
