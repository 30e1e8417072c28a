#include "layer/capture/full_lists.hpp"

#include <algorithm>
#include <cstring>

namespace clgauge::layer::capture {
namespace {

constexpr std::size_t most_counters = 4, most_words_in_entry = 16;

std::uint32_t word_at(const std::string& bytes, std::size_t index) {
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes[index * sizeof(word)], sizeof(word));
  return word;
}

// The 4-byte words from the first that the kernel changed to the last.
struct Written {
  explicit Written(const Memory& of) : memory(&of), end(of.after.size() / 4) {
    const auto is_unchanged = [&](std::size_t i) { return word_at(of.before, i) == word_at(of.after, i); };
    while (begin < end && is_unchanged(begin)) ++begin;
    while (begin < end && is_unchanged(end - 1)) --end;
  }

  [[nodiscard]] bool has_counter_past(std::uint32_t capacity, std::size_t among_first) const {
    for (std::size_t i = begin; i < std::min(end, begin + among_first); ++i) {
      if (word_at(memory->before, i) < capacity && word_at(memory->after, i) > capacity) return true;
    }
    return false;
  }

  // Part of the last entry may be what was there before.
  [[nodiscard]] bool holds(std::uint32_t entries, std::size_t heading_words) const {
    const std::size_t words = end - begin - heading_words, width = (words + entries - 1) / entries;
    return end - begin > most_counters && width <= most_words_in_entry && width * entries - words < width;
  }

  const Memory* memory;
  std::size_t begin = 0, end;
};

}  // namespace

void mark_full_lists(Snapshot& snapshot) {
  if (!snapshot.traits.leeway.any_order) return;
  const std::vector<Written> written(snapshot.memories.begin(), snapshot.memories.end());
  for (const RawArgument& argument : snapshot.kernel.arguments) {
    const std::uint32_t capacity = argument.bytes.size() == 4 ? word_at(argument.bytes, 0) : 0;
    if (capacity <= most_counters) continue;
    const bool is_counted_apart = std::ranges::any_of(written, [&](const Written& words) {
      return words.end - words.begin <= most_counters && words.has_counter_past(capacity, most_counters);
    });
    for (std::size_t i = 0; i < written.size(); ++i) {
      const bool starts_with_count =
          written[i].has_counter_past(capacity, 1) && written[i].holds(capacity, 1);
      if (starts_with_count || (is_counted_apart && written[i].holds(capacity, 0)))
        snapshot.memories[i].varies = true;
    }
  }
}

}  // namespace clgauge::layer::capture
