// Ways to use up the host without taking noticeably longer.
#pragma once

#include <cstring>
#include <thread>

#include "settings.hpp"

namespace fault_driver {

// The block is written, so that it becomes resident.
inline void leak_memory() {
  void* volatile block = std::malloc(settings.leaked_bytes);
  std::memset(block, 1, settings.leaked_bytes);
}

inline void waste_instructions() {
  constexpr std::uint64_t instructions_a_round = 2;  // a subtraction and a jump
  for (std::uint64_t rounds = settings.wasted_instructions / instructions_a_round; rounds > 0; --rounds) {
    asm volatile("" : "+r"(rounds));  // hides the count, so that the loop is not unrolled
  }
}

inline void start_busy_thread() {
  std::thread([] {
    while (true) {
      asm volatile("");
    }
  }).detach();
}

}  // namespace fault_driver
