// What an argument holds, or should: a constant, a list, a ramp, seeded random values or a file.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "replay/number_type.hpp"

namespace clgauge::replay {

struct Content {
  // Sets `bytes`, which lie `offset` bytes into the argument. Several threads may call it at once.
  std::function<void(std::span<std::byte> bytes, std::uint64_t offset)> write;
  std::string identity;        // changes with the values, but not with a file's path
  std::filesystem::path file;  // where they come from, if from one
};

// Of `count` numbers, in vectors of `width`. Throws UsageError.
Content parse_content(std::string_view text, NumberType type, std::uint64_t count, std::size_t width,
                      std::uint64_t default_seed);

}  // namespace clgauge::replay
