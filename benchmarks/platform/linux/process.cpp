#include "platform/process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <random>
#include <thread>

#include "platform/linux/field.hpp"

namespace clgauge::os {
namespace {

std::atomic<const std::function<void()>*> current_tick = nullptr;

void on_tick(int /*signal*/) {
  if (const auto* tick = current_tick.load()) (*tick)();
}

// Gives the core: the first allowed one from `core` on, going round.
unsigned move_to_core_from(unsigned core) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return core;
  while (!CPU_ISSET(core % CPU_SETSIZE, &allowed)) ++core;
  core %= CPU_SETSIZE;

  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(core, &one);
  sched_setaffinity(0, sizeof(one), &one);
  sched_setaffinity(0, sizeof(allowed), &allowed);  // or the driver's new threads would inherit one core
  return core;
}

#if __GLIBC_PREREQ(2, 33)
std::int64_t bytes_in_heap() {
  const auto heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}
#else
// These counters wrap at 4 GiB, so we add up their changes.
std::int64_t bytes_in_heap() {
  static std::int64_t bytes = 0;
  const auto heap = mallinfo();
  const std::int64_t wrapped = std::int64_t{heap.uordblks} + heap.hblkhd;
  return bytes += static_cast<std::int32_t>(wrapped - bytes);
}
#endif

}  // namespace

double processor_ns() { return 1e9 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

MemoryInUse memory_in_use() {
  malloc_trim(0);
  // The quicker counters of /proc/self/status can be off by megabytes.
  return {.resident_bytes =
              1024 * std::strtoll(field("/proc/self/smaps_rollup", "Anonymous").c_str(), nullptr, 10),
          .allocated_bytes = bytes_in_heap()};
}

// Left alone, glibc raises its thresholds at each large free. A CPU driver's aligned buffers then come from
// the heap, where they do not fit the holes that their forerunners left, and memory grows with every row.
void reset_allocator() {
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  malloc_trim(0);
}

void move_to_first_core() { move_to_core_from(0); }

void move_to_next_core() {
  static unsigned core = std::random_device()() % std::max(std::thread::hardware_concurrency(), 1U);
  core = move_to_core_from(core + 1);
}

Ticker::Ticker(double seconds, std::function<void()> tick) : tick_(std::move(tick)) {
  const int signal = SIGRTMAX - 3;  // profilers take SIGPROF, and Valgrind the last ones
  struct sigaction action = {};
  action.sa_handler = on_tick;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);

  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  timer_t timer = nullptr;
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return;
  timer_ = timer;
  current_tick = &tick_;
  const timespec period = {0, static_cast<long>(seconds * 1e9)};
  const itimerspec schedule = {period, period};
  timer_settime(timer, 0, &schedule, nullptr);
}

Ticker::~Ticker() {
  current_tick = nullptr;
  if (timer_) timer_delete(*timer_);
}

void end_with_standard_input() {
  std::thread([] {
    pollfd input = {.fd = STDIN_FILENO, .events = 0, .revents = 0};  // a hang-up is always reported
    while (poll(&input, 1, -1) < 0) {
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(300));  // for an orderly end, if one is near
    std::_Exit(128 + SIGHUP);
  }).detach();
}

std::FILE* take_standard_output() {
  std::FILE* original = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  if (original == nullptr) throw std::system_error(errno, std::generic_category(), "no standard output");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return original;
}

}  // namespace clgauge::os
