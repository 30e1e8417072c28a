// An image's content on the host, and what reading it must give.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "families/builtin/answer.hpp"
#include "opencl/opencl.hpp"

namespace clgauge::builtin {

class Picture {
 public:
  // No power of two, so that a driver pads the rows. As a volume, it has `depth` slices.
  static constexpr int width = 13, height = 6, depth = 3, pixels = width * height;

  // In each common format of `supported`, with seeded values.
  static std::vector<Picture> in_formats(const std::vector<cl::ImageFormat>& supported);

  cl::ImageFormat format;
  std::string name;
  std::vector<std::byte> bytes;

  // The type in which kernels see a channel, and the end of the names of their functions.
  [[nodiscard]] Type seen_as() const;
  [[nodiscard]] const char* suffix() const;

  // PoCL garbles halves, and gives integers an alpha of 0, unless the format has all four channels.
  [[nodiscard]] bool is_garbled_by_pocl() const {
    return colours_.size() < 4 && stored_.is_floating() && stored_.bits == 16;
  }
  [[nodiscard]] bool loses_alpha_in_pocl() const { return colours_.size() < 4 && !seen_as().is_floating(); }

  // Of red, green, blue or alpha. A negative pixel is the border.
  [[nodiscard]] Answer channel(int pixel, std::size_t colour) const;

  // What is wrong with these bytes as a copy of this picture, if anything.
  [[nodiscard]] std::string mismatch(std::span<const std::byte> copy) const;

 private:
  std::string_view colours_;  // as they are stored, such as "bgra"
  Type stored_ = Type::floating(32);
  bool is_normalized_ = false;
};

// The column or row that an addressing mode makes of `at`, or -1 for the border.
int addressed(cl_addressing_mode mode, int at, int size);

}  // namespace clgauge::builtin
