// Counting by single steps. Virtual machines seldom offer hardware counters, and these are exact.
#include <sys/syscall.h>
#include <ucontext.h>

#include <csignal>
#include <cstring>

#include "platform/process.hpp"

namespace clgauge::os {

#ifdef __x86_64__
namespace {

constexpr greg_t trap_flag = 0x100;

// Shared with the signal handlers, which run on the counted thread.
volatile std::uint64_t steps = 0, step_limit = 0;
volatile bool is_stepping = false, was_cut_short = false;

// A trap would kill a thread that has blocked its signals, as the C library does to start another.
bool blocks_signals_next(const greg_t* registers) {
  const auto* next = reinterpret_cast<const void*>(registers[REG_RIP]);  // NOLINT(performance-no-int-to-ptr)
  return registers[REG_RAX] == SYS_rt_sigprocmask && std::memcmp(next, "\x0F\x05", 2) == 0;
}

// The first trap is raised by hand. From then on the flag brings one after each instruction.
void on_trap(int /*signal*/, siginfo_t* /*cause*/, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  steps = steps + 1;
  was_cut_short = blocks_signals_next(registers);
  if (is_stepping && !was_cut_short && steps < step_limit) {
    registers[REG_EFL] |= trap_flag;
  } else {
    registers[REG_EFL] &= ~trap_flag;
  }
}

}  // namespace

std::optional<std::uint64_t> count_instructions(const std::function<void()>& call, std::uint64_t limit) {
  struct Stepping {
    Stepping() {
      struct sigaction action = {};
      action.sa_sigaction = on_trap;
      action.sa_flags = SA_SIGINFO;
      sigaction(SIGTRAP, &action, &previous);
      is_stepping = true;
      asm volatile("int3" ::: "memory");
    }
    ~Stepping() {
      is_stepping = false;
      sigaction(SIGTRAP, &previous, nullptr);
    }
    struct sigaction previous = {};
  };

  steps = 0;
  step_limit = limit;
  {
    const Stepping stepping;
    call();
  }
  const bool has_stepped = steps > 1;  // an emulator may ignore the flag
  return has_stepped && !was_cut_short ? std::optional<std::uint64_t>(std::uint64_t{steps}) : std::nullopt;
}
#else
std::optional<std::uint64_t> count_instructions(const std::function<void()>& call, std::uint64_t /*limit*/) {
  call();
  return std::nullopt;
}
#endif

}  // namespace clgauge::os
