#include "support/hash.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

namespace clgauge {

Hash& Hash::add(std::string_view piece) {
  const XXH128_hash_t own = XXH3_128bits(piece.data(), piece.size());
  const std::array<std::uint64_t, 4> both = {state_[0], state_[1], own.high64, own.low64};
  const XXH128_hash_t next = XXH3_128bits(both.data(), sizeof(both));
  state_ = {next.high64, next.low64};
  return *this;
}

std::string Hash::hex() const { return fmt::format("{:016x}{:016x}", state_[0], state_[1]); }

}  // namespace clgauge
