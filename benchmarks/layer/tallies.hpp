// What the layer has seen: named counters in a file that all the program's processes map. Nothing waits to be
// written, so it does not matter how a process ends. scripts/clgauge/record/layer.py makes and reads the
// file.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string_view>

namespace clgauge::layer {

struct alignas(64) Tally {
  std::atomic<std::uint64_t> key;  // a hash of its kind and name, or 0 while it is free
  std::atomic<std::uint64_t> count, ns;
  std::atomic<std::uint64_t> sampled;  // if `ns` is of a sample: how many of `count` it stands for

  void add(std::uint64_t more_ns) {
    count.fetch_add(1, std::memory_order_relaxed);
    ns.fetch_add(more_ns, std::memory_order_relaxed);
  }
};

// The same one in every thread and process. Names beyond the file's room share one tally.
Tally& tally(std::string_view kind, std::string_view name);

inline std::uint64_t now_ns() {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

}  // namespace clgauge::layer
