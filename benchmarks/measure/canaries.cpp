#include "measure/canaries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "platform/cache_lines.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"

namespace clgauge {
namespace {

// Raise it when a loop changes.
constexpr int revision_of_loops = 1;

// The compiler must have the value in a register here, and knows nothing of it afterwards.
template <typename T>
void hide(T& value) {
  asm volatile("" : "+r"(value));
}

// Aligned, so that its speed does not depend on where the linker put it.
template <void (*loop)()>
[[gnu::noinline, gnu::aligned(64)]] double time_of() {
  const Stopwatch watch;
  loop();
  return watch.nanoseconds();
}

void multiply_in_a_chain() {
  std::uint64_t value = 3;
  for (int i = 0; i < 2000; ++i) {
    value *= value;
    hide(value);
  }
}

void add_side_by_side() {
  std::uint64_t a = 0, b = 0, c = 0, d = 0;
  for (std::uint64_t i = 0; i < 6000; ++i) {
    a += i, b -= i, c ^= i, d += 2 * i;
    hide(a), hide(b), hide(c), hide(d);
  }
}

void format_numbers() {
  std::array<char, 64> text{};
  for (int i = 1; i <= 4; ++i) {
    fmt::format_to_n(text.data(), text.size(), "{:>8} {:#x} {}", i * 7919, i * 104729, 1.0 / i);
  }
}

// One line to a page and in a scrambled order, so that no prefetcher follows.
class Ring {
 public:
  Ring() {
    for (std::size_t i = 0; i < length; ++i) links_[i].next = &links_[(i * 13 + 7) % length];
  }

  [[nodiscard]] double time_lap() const {
    for (const Link& link : links_) processor::send_to_memory(&link);
    processor::wait_until_sent();
    const Stopwatch watch;
    const Link* link = links_.data();
    for (std::size_t i = 0; i < length; ++i) link = link->next;
    hide(link);
    return watch.nanoseconds();
  }

 private:
  static constexpr std::size_t length = 32;

  struct Link {
    const Link* next = nullptr;
    std::array<std::byte, 4096 + 128 - sizeof(void*)> gap{};
  };

  alignas(64) std::array<Link, length> links_;
};

const Ring ring;

constexpr std::array<double (*)(), canary_names.size()> canaries = {
    time_of<multiply_in_a_chain>, time_of<add_side_by_side>, time_of<format_numbers>,
    [] { return ring.time_lap(); }};

}  // namespace

std::string canary_revision() {
  return fmt::format("{}-{:.8}", revision_of_loops,
                     Hash().add(__VERSION__).add(fmt::to_string(FMT_VERSION)).hex());
}

// The better of two runs: neither cold code, nor an interrupt, nor a driver's thread that takes the core away
// may pass for a slow host.
void CanaryReadings::read() {
  for (std::size_t i = 0; i < canaries.size(); ++i) {
    log_sums_[i] += std::log(std::max(std::min(canaries[i](), canaries[i]()), 1.0));
  }
  ++count_;
}

Canaries CanaryReadings::mean() const {
  Canaries means = log_sums_;
  for (double& mean : means) mean = std::exp(mean / static_cast<double>(count_));
  return means;
}

}  // namespace clgauge
