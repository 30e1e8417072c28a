// Host-side work on gigabytes, spread over the cores so that preparing and checking stay quick.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace clgauge {

constexpr std::size_t chunk_bytes = 2 << 20;

std::size_t worker_count();

struct Chunk {
  std::uint64_t begin;
  std::size_t size;
  std::size_t worker;  // no two chunks have the same worker at once
};

// Covers [0, total) in chunks of at most `chunk_size`. If any throw, rethrows the earliest chunk's exception.
void for_each_chunk(std::uint64_t total, std::size_t chunk_size,
                    const std::function<void(const Chunk&)>& work);

}  // namespace clgauge
