// The processor's time stamp counter, with its rate taken from Windows' performance counter.
#include "platform/clock.hpp"

#include <cpuid.h>
#include <x86intrin.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "platform/windows/system.hpp"

namespace clgauge::os {
namespace {

using PerformanceCounter = std::chrono::steady_clock;

// The fence keeps earlier work from being counted later.
std::int64_t cycles() {
  _mm_lfence();
  return static_cast<std::int64_t>(__rdtsc());
}

// In every power state.
bool has_constant_rate() {
  unsigned a = 0, b = 0, c = 0, features = 0;
  return __get_cpuid(0x80000007, &a, &b, &c, &features) != 0 && (features & 1U << 8) != 0;
}

struct BothCounters {
  std::int64_t cycle = 0, width = 0;
  PerformanceCounter::time_point time;
};

// The closest of several pairs, since the thread may lose its core between two readings.
BothCounters read_both() {
  std::array<BothCounters, 16> pairs;
  for (BothCounters& pair : pairs) {
    pair.cycle = cycles();
    pair.time = PerformanceCounter::now();
    pair.width = cycles() - pair.cycle;
  }
  return std::ranges::min(pairs, {}, &BothCounters::width);
}

}  // namespace

double nanoseconds_per_cycle() {
  static const double measured = [] {
    const BothCounters start = read_both();
    Sleep(20);
    const BothCounters end = read_both();
    return std::chrono::duration<double, std::nano>(end.time - start.time).count() /
           static_cast<double>(end.cycle - start.cycle);
  }();
  return measured;
}

Clock::time_point Clock::now() {
  static const bool counts_cycles = has_constant_rate();
  if (!counts_cycles) return time_point(PerformanceCounter::now().time_since_epoch());
  static const double cycle_ns = nanoseconds_per_cycle();
  static const std::int64_t origin = cycles();
  const double elapsed_ns = static_cast<double>(cycles() - origin) * cycle_ns;
  return time_point(std::chrono::nanoseconds(static_cast<std::int64_t>(elapsed_ns)));
}

}  // namespace clgauge::os
