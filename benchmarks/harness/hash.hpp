// A content hash that is the same on every machine, and quick enough for a 100 MB driver at each start.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace clgauge {

// Tells changed content from unchanged. Not cryptographic.
class Hash {
 public:
  Hash& add(std::string_view bytes) {
    for (; bytes.size() >= word_size; bytes.remove_prefix(word_size)) mix(word_at(bytes.data(), word_size));
    if (!bytes.empty()) mix(word_at(bytes.data(), bytes.size()) ^ (std::uint64_t{bytes.size()} << 56));
    return *this;
  }

  [[nodiscard]] std::string hex() const { return fmt::format("{:016x}", state_); }

 private:
  static constexpr std::size_t word_size = sizeof(std::uint64_t);

  static std::uint64_t word_at(const char* bytes, std::size_t size) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, size);
    return word;
  }

  void mix(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9E3779B97F4A7C15U;
    state_ ^= state_ >> 32;
  }

  std::uint64_t state_ = 1;
};

}  // namespace clgauge
