// One argument of a kernel, as a flag or a workload file gives it.
#pragma once

#include <optional>
#include <string>

#include "replay/content.hpp"
#include "replay/image_words.hpp"

namespace clgauge::replay {

// Of another argument's memory.
struct View {
  std::string owner_name;
  std::size_t owner = 0;                // its position
  std::uint64_t offset = 0, bytes = 0;  // no bytes: the very same object
};

struct Argument {
  enum class Kind { value, buffer, local, svm, image, sampler, null, view };

  // `position` seeds random values. Throws UsageError.
  static Argument parse(std::string_view text, std::size_t position);

  [[nodiscard]] bool owns_memory() const {
    return kind == Kind::buffer || kind == Kind::svm || kind == Kind::image;
  }
  [[nodiscard]] std::uint64_t bytes() const { return count * type.size; }
  // Whether a launch is known to change what it starts with.
  [[nodiscard]] bool is_updated() const {
    return initial && (varies || (expected && expected->identity != initial->identity));
  }
  [[nodiscard]] std::string identity() const;

  std::string name;  // the parameter's, or else its position from 0
  Kind kind = Kind::value;
  NumberType type = byte_type;
  std::size_t width = 1;            // of a vector type, or of a pixel
  std::uint64_t count = 1;          // of numbers, not of vectors
  std::optional<Content> initial;   // none for local memory, and for memory that is output only
  std::optional<Content> expected;  // after one launch
  bool varies = false;              // from launch to launch, so it is never checked

  // For the kinds of these names.
  ImageShape image;
  SamplerSettings sampler;
  View view;
};

}  // namespace clgauge::replay
