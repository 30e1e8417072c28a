#include "replay/content.hpp"

#include <fstream>
#include <map>

#include "opencl/device.hpp"
#include "replay/files.hpp"
#include "replay/words.hpp"
#include "support/hash.hpp"
#include "support/reference.hpp"

namespace clgauge::replay {
namespace {

using Formula = std::function<Bits(std::uint64_t)>;

Formula ramp(const Words& words, NumberType type) {
  if (words.size() > 2) throw UsageError("a ramp is ramp[:START[,STEP]]");
  const std::string_view start_text = words.empty() ? "0" : words[0];
  const std::string_view step_text = words.size() < 2 ? "1" : words[1];
  if (!type.is_floating()) {
    return [start = type.parse(start_text), step = long_type.parse(step_text)](Bits i) {
      return start + i * step;
    };
  }
  // An explicit fma rounds the same on every host.
  return [type, start = parse_double(start_text), step = parse_double(step_text)](Bits i) {
    return type.from_double(std::fma(static_cast<double>(i), step, start));
  };
}

Formula random(const Words& words, NumberType type, std::uint64_t default_seed) {
  if (words.size() == 2 || words.size() > 3) throw UsageError("random values are random[:SEED[,LOW,HIGH]]");
  constexpr std::uint64_t max_seed = 1'000'000;  // random_word() tells 2^23 seeds apart
  const Bits seed = words.empty() ? default_seed : long_type.parse(words[0]);
  if (seed > max_seed) throw UsageError("a seed is from 0 to {}", max_seed);
  const auto bits_at = [seed](Bits i) {
    return Bits{random_word(2 * i, seed)} << 32 | random_word(2 * i + 1, seed);
  };

  const bool has_range = words.size() == 3;
  if (!has_range && !type.is_floating()) return bits_at;
  const Bits low = type.parse(has_range ? words[1] : "0");
  const Bits high = type.parse(has_range ? words[2] : "1");
  const double from = type.to_double(low);
  const double span = type.to_double(high) - from;
  if (!std::isfinite(span) || span < 0)
    throw UsageError("random values need a finite LOW and HIGH, in that order");
  if (type.is_floating()) {
    return [=](Bits i) {
      return type.from_double(std::fma(static_cast<double>(bits_at(i)) * 0x1p-64, span, from));
    };
  }
  const Bits choices = high - low + 1;  // 0 for all of 64 bits
  return [=](Bits i) { return choices == 0 ? bits_at(i) : low + bits_at(i) % choices; };
}

Formula list(const Words& words, NumberType type, std::uint64_t count, std::size_t width) {
  std::vector<Bits> values;
  for (const auto word : words) values.push_back(type.parse(word));
  if (values.size() != 1 && values.size() != width && values.size() != count) {
    throw UsageError("the list has {} numbers, where it takes {}; a decimal point is '.'", values.size(),
                     count == 1 ? "1" : fmt::format("1 or {}", count));
  }
  return [values](Bits i) { return values[i % values.size()]; };
}

Content from_file(const std::filesystem::path& file, NumberType type, std::uint64_t count) {
  const std::uint64_t needed = count * type.size;
  if (is_regular_file(file) && file_size(file) != needed) {
    throw UsageError("{} holds {} bytes, but {} raw values of type {} take {}", file.string(),
                     file_size(file), count, type.name, needed);
  }
  // Read when it is needed, since a capture's files may be more than memory holds.
  const auto write = [file](std::span<std::byte> bytes, std::uint64_t offset) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream.seekg(static_cast<std::streamoff>(offset))
             .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
      throw UsageError("cannot read {} any more", file.string());
    }
  };
  static std::map<std::filesystem::path, std::string> hashes;  // workloads share files
  if (!hashes.contains(file)) {
    require_host_memory(needed);
    hashes.emplace(file, Hash().add(read_file(file, needed)).hex());
  }
  return {write, hashes.at(file), file};
}

}  // namespace

Content parse_content(std::string_view text, NumberType type, std::uint64_t count, std::size_t width,
                      std::uint64_t default_seed) {
  const auto [kind, rest] = split_at_colon(text);
  if (kind == "file") return from_file(rest, type, count);
  const Formula at = kind == "ramp"     ? ramp(split(rest, ','), type)
                     : kind == "random" ? random(split(rest, ','), type, default_seed)
                                        : list(split(text, ','), type, count, width);
  const auto write = [type, at, is_zero = text == "0"](std::span<std::byte> bytes, std::uint64_t offset) {
    if (is_zero) return std::fill(bytes.begin(), bytes.end(), std::byte{0});
    std::uint64_t index = offset / type.size;
    for (std::size_t i = 0; i < bytes.size(); i += type.size) type.store(at(index++), &bytes[i]);
  };
  Content content = {write, std::string(text), {}};
  std::erase(content.identity, ' ');
  return content;
}

}  // namespace clgauge::replay
