// Sending a line of memory out of the caches. A processor that cannot leaves it where it is.
#pragma once

namespace clgauge::processor {

#ifdef __x86_64__
inline void send_to_memory(const void* line) { asm volatile("clflush (%0)" ::"r"(line)); }
inline void wait_until_sent() { asm volatile("mfence" ::: "memory"); }
#else
inline void send_to_memory(const void* /*line*/) {}
inline void wait_until_sent() {}
#endif

}  // namespace clgauge::processor
