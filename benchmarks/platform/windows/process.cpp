#include "platform/process.hpp"

#include <climits>
#include <random>
#include <thread>

#include "platform/windows/system.hpp"

// These need windows.h first.
#include <psapi.h>

namespace clgauge::os {
namespace {

std::int64_t bytes_in_heap() {
  const HANDLE heap = GetProcessHeap();
  std::int64_t bytes = 0;
  HeapLock(heap);
  for (PROCESS_HEAP_ENTRY entry{}; HeapWalk(heap, &entry);) {
    if ((entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) != 0) bytes += entry.cbData;
  }
  HeapUnlock(heap);
  return bytes;
}

// Gives the core: the first allowed one of this processor group from `core` on, going round.
unsigned move_to_core_from(unsigned core) {
  DWORD_PTR allowed = 0, all = 0;
  if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) || allowed == 0) return core;
  constexpr unsigned cores = sizeof(allowed) * CHAR_BIT;
  while ((allowed >> core % cores & 1) == 0) ++core;
  core %= cores;
  SetThreadAffinityMask(GetCurrentThread(), DWORD_PTR{1} << core);
  SetThreadAffinityMask(GetCurrentThread(), allowed);
  return core;
}

// Sampled at each tick of the scheduler, which is longer than most turns.
double sampled_processor_ns() {
  FILETIME created{}, ended{}, kernel{}, user{};
  GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
  return 100 * static_cast<double>(std::bit_cast<std::uint64_t>(kernel) + std::bit_cast<std::uint64_t>(user));
}

}  // namespace

double processor_ns() {
  static const bool counts_cycles = wine_version().empty();
  if (!counts_cycles) return sampled_processor_ns();
  const double cycle_ns = nanoseconds_per_cycle();
  ULONG64 cycles = 0;
  QueryProcessCycleTime(GetCurrentProcess(), &cycles);
  return static_cast<double>(cycles) * cycle_ns;
}

MemoryInUse memory_in_use() {
  reset_allocator();
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof(counters));
  // The private pages; the working set also holds the libraries' code, and the system trims it at will.
  return {.resident_bytes = static_cast<std::int64_t>(counters.PagefileUsage),
          .allocated_bytes = bytes_in_heap()};
}

void reset_allocator() { HeapCompact(GetProcessHeap(), 0); }

void move_to_first_core() { move_to_core_from(0); }

void move_to_next_core() {
  static unsigned core = std::random_device()() % std::max(std::thread::hardware_concurrency(), 1U);
  core = move_to_core_from(core + 1);
}

std::optional<std::uint64_t> count_instructions(const std::function<void()>& call, std::uint64_t /*limit*/) {
  call();
  return std::nullopt;
}

// Windows cannot interrupt a thread to run code on it, and another thread would tell of another core.
Ticker::Ticker(double /*seconds*/, std::function<void()> /*tick*/) {}
Ticker::~Ticker() = default;

}  // namespace clgauge::os
