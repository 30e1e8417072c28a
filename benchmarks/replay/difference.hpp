// How far an output is from the expected one, and whether a right driver may give it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "replay/number_type.hpp"

namespace clgauge::replay {

using Bytes = std::span<const std::byte>;

// How an output may differ. By default, not at all.
struct Leeway {
  // Takes a word of --allow. Throws UsageError.
  void allow(std::string_view word);
  [[nodiscard]] std::vector<std::string> allowed() const;

  double relative = 0, absolute = 0;  // the user's own tolerance
  bool rounding = false;              // as OpenCL leaves to the driver
  bool relaxed_math = false;          // as it leaves to native_ and half_ functions, and to fast math
  bool any_order = false;             // of 4-byte words, as when atomics hand out the places
};

struct Output {
  NumberType type;
  bool is_type_certain = false;  // as an image's is. Programs keep anything in a buffer of integers
  Bytes before;                  // the launch; may be empty
  Bytes expected, found;
};

struct Difference {
  // One sentence, for an output that is wrong.
  [[nodiscard]] std::string describe(const std::string& argument) const;

  NumberType type;                     // as which the bytes were read
  std::uint64_t wrong = 0, total = 0;  // elements
  std::uint64_t first_wrong = 0;
  Bits found = 0, expected = 0;  // there
  double largest = 0;            // of all differences, allowed or not
  double typical = 0;            // the root mean square of what the kernel should write
};

Difference difference_of(const Output& output, const Leeway& leeway);

}  // namespace clgauge::replay
