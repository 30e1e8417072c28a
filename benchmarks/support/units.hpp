// Numbers as people read and type them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clgauge {

std::string format_bytes(std::uint64_t bytes);
std::string format_time(double nanoseconds);
std::string format_rate(double per_second, std::string_view unit);

// Past the memory of any device, and low enough that no byte count overflows.
constexpr std::uint64_t max_size = std::uint64_t{1} << 40;

// A whole number from 1 to max_size, such as 1000, 64Ki, 2M, 1e6 or 2^20. Throws UsageError.
std::uint64_t parse_size(std::string_view text);

}  // namespace clgauge
