// Images and samplers, between OpenCL's constants and the words of a workload file.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <array>
#include <string>
#include <string_view>

#include "replay/number_type.hpp"

namespace clgauge::replay {

// All of these throw UsageError for what has no word, or no constant.
struct ImageShape {
  // Such as image2d[640x480,rgba,unorm_int8].
  static ImageShape parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  [[nodiscard]] std::string_view kind() const;  // such as image2d
  [[nodiscard]] NumberType number_type() const;
  [[nodiscard]] std::size_t numbers_in_pixel() const;
  [[nodiscard]] std::uint64_t pixels() const { return region[0] * region[1] * region[2]; }

  // For clCreateImage.
  [[nodiscard]] cl_image_desc description() const;

  cl_mem_object_type type = 0;
  cl_image_format format{};
  std::array<std::size_t, 3> region = {1, 1, 1};  // an array's length follows the image's own sizes
};

struct SamplerSettings {
  // Such as normalized,repeat,linear, in any order. What is left out stays as below.
  static SamplerSettings parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  cl_bool normalized = CL_FALSE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

}  // namespace clgauge::replay
