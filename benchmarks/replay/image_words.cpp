#include "replay/image_words.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "replay/words.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace {

struct Term {
  std::string_view word;
  cl_uint constant = 0;
  std::size_t count = 0;  // an image's sizes, an order's channels, or 1 for a type that packs a whole pixel
  const char* number = "";
};
using Terms = std::span<const Term>;

constexpr Term image_kinds[] = {{"image1d", CL_MEM_OBJECT_IMAGE1D, 1},
                                {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
                                {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
                                {"image2d", CL_MEM_OBJECT_IMAGE2D, 2},
                                {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
                                {"image3d", CL_MEM_OBJECT_IMAGE3D, 3}};

constexpr Term channel_orders[] = {
    {"r", CL_R, 1},         {"a", CL_A, 1},         {"intensity", CL_INTENSITY, 1},
    {"depth", CL_DEPTH, 1}, {"rg", CL_RG, 2},       {"luminance", CL_LUMINANCE, 1},
    {"ra", CL_RA, 2},       {"rx", CL_Rx, 2},       {"rgb", CL_RGB, 3},
    {"rgx", CL_RGx, 3},     {"srgb", CL_sRGB, 3},   {"rgba", CL_RGBA, 4},
    {"bgra", CL_BGRA, 4},   {"argb", CL_ARGB, 4},   {"abgr", CL_ABGR, 4},
    {"rgbx", CL_RGBx, 4},   {"srgba", CL_sRGBA, 4}, {"sbgra", CL_sBGRA, 4},
    {"srgbx", CL_sRGBx, 4}};

constexpr Term channel_types[] = {{"unorm_int8", CL_UNORM_INT8, 0, "uchar"},
                                  {"unorm_int16", CL_UNORM_INT16, 0, "ushort"},
                                  {"snorm_int8", CL_SNORM_INT8, 0, "char"},
                                  {"snorm_int16", CL_SNORM_INT16, 0, "short"},
                                  {"unsigned_int8", CL_UNSIGNED_INT8, 0, "uchar"},
                                  {"unsigned_int16", CL_UNSIGNED_INT16, 0, "ushort"},
                                  {"unsigned_int32", CL_UNSIGNED_INT32, 0, "uint"},
                                  {"signed_int8", CL_SIGNED_INT8, 0, "char"},
                                  {"signed_int16", CL_SIGNED_INT16, 0, "short"},
                                  {"signed_int32", CL_SIGNED_INT32, 0, "int"},
                                  {"half_float", CL_HALF_FLOAT, 0, "half"},
                                  {"float", CL_FLOAT, 0, "float"},
                                  {"unorm_short_565", CL_UNORM_SHORT_565, 1, "ushort"},
                                  {"unorm_short_555", CL_UNORM_SHORT_555, 1, "ushort"},
                                  {"unorm_int_101010", CL_UNORM_INT_101010, 1, "uint"},
                                  {"unorm_int_101010_2", CL_UNORM_INT_101010_2, 1, "uint"}};

constexpr Term sampler_terms[] = {{"unnormalized", CL_FALSE},
                                  {"normalized", CL_TRUE},
                                  {"none", CL_ADDRESS_NONE},
                                  {"clamp", CL_ADDRESS_CLAMP},
                                  {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                  {"repeat", CL_ADDRESS_REPEAT},
                                  {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT},
                                  {"nearest", CL_FILTER_NEAREST},
                                  {"linear", CL_FILTER_LINEAR}};

cl_uint constant_for(Terms terms, std::string_view word) {
  Words known;
  for (const Term& term : terms) {
    if (term.word == word) return term.constant;
    known.push_back(term.word);
  }
  throw UsageError("'{:.40}' is none of: {}", word, fmt::join(known, ", "));
}

const Term& term_for(Terms terms, cl_uint constant) {
  const auto found = std::ranges::find(terms, constant, &Term::constant);
  if (found == terms.end()) throw UsageError("no workload file can name the constant {:#x}", constant);
  return *found;
}

}  // namespace

ImageShape ImageShape::parse(std::string_view text) {
  const std::size_t bracket = text.ends_with(']') ? text.find('[') : std::string_view::npos;
  const Words words = split(
      bracket == std::string_view::npos ? "" : text.substr(bracket + 1, text.size() - bracket - 2), ',');
  if (words.size() != 3) throw UsageError("an image is such as image2d[640x480,rgba,unorm_int8]");
  ImageShape shape = {constant_for(image_kinds, text.substr(0, bracket)),
                      {constant_for(channel_orders, words[1]), constant_for(channel_types, words[2])}};
  const Words sizes = split(words[0], 'x');
  if (const std::size_t needed = term_for(image_kinds, shape.type).count; sizes.size() != needed) {
    throw UsageError("an {} has {} sizes, and not {}", shape.kind(), needed, sizes.size());
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const std::uint64_t size = parse_size(sizes[i]);
    if (size > max_size / shape.pixels()) throw UsageError("an image has at most 2^40 pixels");
    shape.region.at(i) = size;
  }
  return shape;
}

std::string ImageShape::text() const {
  const auto sizes = std::span(region).first(term_for(image_kinds, type).count);
  return fmt::format("{}[{},{},{}]", kind(), fmt::join(sizes, "x"),
                     term_for(channel_orders, format.image_channel_order).word,
                     term_for(channel_types, format.image_channel_data_type).word);
}

std::string_view ImageShape::kind() const { return term_for(image_kinds, type).word; }

NumberType ImageShape::number_type() const {
  return NumberType::named(term_for(channel_types, format.image_channel_data_type).number)
      .value_or(byte_type);
}

std::size_t ImageShape::numbers_in_pixel() const {
  const bool is_packed = term_for(channel_types, format.image_channel_data_type).count == 1;
  return is_packed ? 1 : term_for(channel_orders, format.image_channel_order).count;
}

cl_image_desc ImageShape::description() const {
  cl_image_desc description{};
  description.image_type = type;
  description.image_width = region[0];
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) description.image_array_size = region[1];
  if (kind().starts_with("image2d") || kind() == "image3d") description.image_height = region[1];
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) description.image_array_size = region[2];
  if (type == CL_MEM_OBJECT_IMAGE3D) description.image_depth = region[2];
  return description;
}

SamplerSettings SamplerSettings::parse(std::string_view text) {
  SamplerSettings settings;
  for (const std::string_view word : split(text, ',')) {
    const cl_uint constant = constant_for(sampler_terms, word);
    const bool is_filter = constant == CL_FILTER_NEAREST || constant == CL_FILTER_LINEAR;
    (constant <= CL_TRUE ? settings.normalized
     : is_filter         ? settings.filter
                         : settings.addressing) = constant;
  }
  return settings;
}

std::string SamplerSettings::text() const {
  return fmt::format("{},{},{}", term_for(sampler_terms, normalized).word,
                     term_for(sampler_terms, addressing).word, term_for(sampler_terms, filter).word);
}

}  // namespace clgauge::replay
