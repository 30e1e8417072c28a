// Sending a line of memory down the cache hierarchy. A processor that cannot leaves it where it is.
#pragma once

namespace clgauge::processor {

#ifdef __x86_64__
// cldemote, by its bytes: older assemblers lack it, and processors that lack it do nothing.
inline void send_to_shared_cache(const void* line) { asm volatile(".byte 0x0F, 0x1C, 0x07" ::"D"(line)); }
inline void send_to_memory(const void* line) { asm volatile("clflush (%0)" ::"r"(line)); }
inline void wait_until_sent() { asm volatile("mfence" ::: "memory"); }
#else
inline void send_to_shared_cache(const void* /*line*/) {}
inline void send_to_memory(const void* /*line*/) {}
inline void wait_until_sent() {}
#endif

}  // namespace clgauge::processor
