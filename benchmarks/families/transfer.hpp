// What the files of the transfer family share.
#pragma once

#include <boost/align/aligned_allocator.hpp>

#include "measure/workload.hpp"
#include "opencl/allocation.hpp"

namespace clgauge::transfer {

// Random, since a device may compress, and never all ones, which is poison.
inline constexpr auto word_at = [](std::uint64_t index) { return random_word(index) >> 1; };

// 4 bytes, 1 MiB and 128 MiB; with --full, on to 1 GiB.
inline Variant& over_sizes(Variant& variant, Values defaults = {1, 1 << 18, 1 << 25}) {
  return variant.over("n", std::move(defaults), powers_of_two(0, 28, 2));
}

enum class Memory { pageable, pinned };

// Owns memory on the host, and keeps count of what both sides hold.
class Transfer : public Workload {
 protected:
  Array<cl_uint> device_words(std::uint64_t size, cl_mem_flags flags = CL_MEM_READ_WRITE) {
    claim_device_words(size);
    return {device(), size, flags};
  }

  std::span<cl_uint> host_words(Memory memory, std::uint64_t size) {
    claim_host_words(size);
    if (memory == Memory::pageable) return pageable_.emplace_back(size);
    require_allocation(info(), size * sizeof(cl_uint));
    return {pinned_.emplace_back(device().queue(), size * sizeof(cl_uint)).as<cl_uint>(), size};
  }

  void claim_device_words(std::uint64_t size) {
    claim_device_memory(device_bytes_ += size * sizeof(cl_uint));
    if (info().shares_host_memory) claim_host_words(size);
  }

  void claim_host_words(std::uint64_t size) { claim_host_memory(host_bytes_ += size * sizeof(cl_uint)); }

  // Where the device shares the host's memory, a transfer is a copy that the cache may hold.
  void declare_transfer(std::uint64_t words) {
    const std::uint64_t bytes = words * sizeof(cl_uint);
    declare({.bytes = bytes, .working_set = info().shares_host_memory ? 2 * bytes : 0});
  }

 private:
  std::uint64_t device_bytes_ = 0, host_bytes_ = 0;
  std::deque<std::vector<cl_uint, boost::alignment::aligned_allocator<cl_uint, 4096>>> pageable_;
  std::deque<PinnedMemory> pinned_;
};

}  // namespace clgauge::transfer
