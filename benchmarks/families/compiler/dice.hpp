// Random choices that depend on the seed alone. The standard's distributions differ between libraries.
// Never roll twice in one call's arguments, whose order differs between compilers.
#pragma once

#include <initializer_list>
#include <vector>

#include "support/reference.hpp"

namespace clgauge::compiler {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  unsigned below(std::size_t bound) {
    return random_below(static_cast<std::uint32_t>(bound), rolls_++, seed_);
  }
  unsigned from_to(unsigned least, unsigned most) { return least + below(most - least + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  std::uint64_t bits() {
    const std::uint64_t high = random_word(rolls_++, seed_);
    return high << 32 | random_word(rolls_++, seed_);
  }

  template <typename T>
  T one_of(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

  template <typename T>
  T one_of(const std::vector<T>& options) {
    return options[below(options.size())];
  }

 private:
  std::uint64_t seed_, rolls_ = 0;
};

}  // namespace clgauge::compiler
