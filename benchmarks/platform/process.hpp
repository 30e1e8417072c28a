// This process as the operating system sees it: what it uses, where it runs, and who steers it.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>

namespace clgauge::os {

// Of all threads so far.
double processor_ns();

// Two views, since each misses something: a leak into the heap's holes makes no page resident, and a driver
// may get pages past the heap.
struct MemoryInUse {
  std::int64_t resident_bytes = 0, allocated_bytes = 0;
};
MemoryInUse memory_in_use();

// Gives freed memory back to the system, and makes allocation behave as if no row had run before.
void reset_allocator();

// Move this thread to the first or the next of the cores that it may use, without pinning it there.
void move_to_first_core();
void move_to_next_core();

// Makes the call, and counts this thread's instructions outside the kernel, up to `limit`. Gives nothing
// where they cannot be counted. Each takes microseconds, so the call must not wait for anything.
std::optional<std::uint64_t> count_instructions(const std::function<void()>& call, std::uint64_t limit);

// While it lives, `tick` interrupts this thread each time that it has worked for `seconds`. A thread that
// sleeps is left alone. `tick` must take no lock and allocate nothing.
class Ticker {
 public:
  Ticker(double seconds, std::function<void()> tick);
  ~Ticker();
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;

 private:
  std::function<void()> tick_;
  std::optional<void*> timer_;
};

// From now on the process ends when the pipe on its standard input is closed, even inside a hung driver.
void end_with_standard_input();

// Gives the only way to standard output. Whatever else is printed there goes to standard error.
std::FILE* take_standard_output();

}  // namespace clgauge::os
