// The time of one load by the size of the working set, which shows each cache as a step.
#include <algorithm>
#include <bit>

#include "families/memory.hpp"
#include "support/stopwatch.hpp"

namespace clgauge::memory {
namespace {

class Latency : public KernelWorkload<cl_uint> {
  // Modulo a power of two, this visits every line before it repeats, in an order that no prefetcher follows.
  [[nodiscard]] cl_uint line_after(cl_uint line) const {
    return (line * 1664525 + 1013904223) & (lines_ - 1);
  }

  void prepare() override {
    const std::uint64_t bytes = axis("bytes");
    words_per_line_ = info().by_shape(32U, 16U);
    lines_ = static_cast<cl_uint>(bytes / sizeof(cl_uint) / words_per_line_);
    // A small set needs many laps, since a GPU empties its first cache at each launch; but llvmpipe ends a
    // loop after 65,535 rounds. Odd, so that no trial ends where it began.
    hops_ = static_cast<cl_uint>(portion(bytes <= 256 << 10 ? 64'000 : 8'192, 64) | 1);
    declare({.items = hops_, .item_unit = "load", .is_slow = true});

    claim_device_memory(bytes);
    next_ = array_of<cl_uint>(bytes / sizeof(cl_uint),
                              [&, shift = std::countr_zero(words_per_line_)](std::uint64_t i) {
                                const auto line = static_cast<cl_uint>(i >> shift);
                                return i == line << shift ? line_after(line) << shift : word_at(i);
                              });
    output_ = Array<cl_uint>(device(), 1);
    launch_ = {device().kernel("memory_latency.cl", "chase"), 1, 1};
    if (bytes <= info().cache_bytes && portion_taken() == 1) fill_cache();
  }

  // By one lap, or as much of it as is quick.
  void fill_cache() {
    const Stopwatch lap;
    for (cl_uint done = 0; done < std::min(lines_, 1U << 19) && lap.seconds() < 0.5; done += hops_) {
      before_trial();
      launch_.enqueue(queue());
      queue().finish();
    }
  }

  // Each trial goes on where the last ended, or it would find its own few lines in the cache.
  void before_trial() override {
    with_arguments(launch_.kernel, output_, next_, line_ * words_per_line_, hops_);
    for (cl_uint hop = 0; hop < hops_; ++hop) line_ = line_after(line_);
  }

  void check() override {
    output_.expect([&](std::uint64_t) { return line_ * words_per_line_; });
  }

  Array<cl_uint> next_;
  cl_uint words_per_line_ = 0, lines_ = 0, hops_ = 0, line_ = 0;
};

void add_latency_rows(Family& family) {
  family.add<Latency>("latency", "A chain of dependent loads, at random over a working set of `bytes`.")
      .on_device_clock()
      .over("bytes", powers_of_two(13, 28, 3), powers_of_two(11, 30))
      .spare("bytes:65536$");
}

const Registration latency_rows("memory", 0, {"memory_latency.cl"}, add_latency_rows);

}  // namespace
}  // namespace clgauge::memory
