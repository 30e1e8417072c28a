// A content hash that is the same on every machine, and quick enough for a 100 MB driver at each start.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace clgauge {

// Tells changed content from unchanged, by xxHash's 128 bits. Not cryptographic.
class Hash {
 public:
  // The order of the pieces counts, and so does where each ends.
  Hash& add(std::string_view piece);

  [[nodiscard]] std::string hex() const;

 private:
  std::array<std::uint64_t, 2> state_{};
};

}  // namespace clgauge
