#include "families/builtin/picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "families/builtin/function.hpp"

namespace clgauge::builtin {
namespace {

struct ChannelType {
  cl_channel_type code;
  const char* name;
  Type stored;
  bool is_normalized = false;
};

std::vector<ChannelType> channel_types() {
  return {{CL_FLOAT, "float", Type::floating(32)},
          {CL_HALF_FLOAT, "half_float", Type::floating(16)},
          {CL_UNORM_INT8, "unorm_int8", Type::integer(8, false), true},
          {CL_UNORM_INT16, "unorm_int16", Type::integer(16, false), true},
          {CL_SIGNED_INT8, "signed_int8", Type::integer(8, true)},
          {CL_SIGNED_INT16, "signed_int16", Type::integer(16, true)},
          {CL_SIGNED_INT32, "signed_int32", Type::integer(32, true)},
          {CL_UNSIGNED_INT8, "unsigned_int8", Type::integer(8, false)},
          {CL_UNSIGNED_INT16, "unsigned_int16", Type::integer(16, false)},
          {CL_UNSIGNED_INT32, "unsigned_int32", Type::integer(32, false)}};
}

constexpr std::pair<cl_channel_order, std::string_view> channel_orders[] = {
    {CL_RGBA, "rgba"}, {CL_BGRA, "bgra"}, {CL_R, "r"}, {CL_RG, "rg"}};

}  // namespace

std::vector<Picture> Picture::in_formats(const std::vector<cl::ImageFormat>& supported) {
  std::vector<Picture> pictures;
  for (const auto& [order, colours] : channel_orders) {
    for (const ChannelType& type : channel_types()) {
      const cl::ImageFormat format(order, type.code);
      const auto is_this = [&](const cl::ImageFormat& other) {
        return other.image_channel_order == format.image_channel_order &&
               other.image_channel_data_type == type.code;
      };
      if (std::ranges::none_of(supported, is_this)) continue;
      Picture& picture = pictures.emplace_back();
      picture.format = format;
      picture.name = fmt::format("{} {}", colours, type.name);
      picture.colours_ = colours;
      picture.stored_ = type.stored;
      picture.is_normalized_ = type.is_normalized;
      picture.bytes.resize(pixels * colours.size() * type.stored.bytes());
      const Operand values = any_of(type.stored);
      for (std::size_t i = 0; i < pixels * colours.size(); ++i)
        type.stored.store(picture.bytes, i, values.ordinary(i));
    }
  }
  return pictures;
}

Type Picture::seen_as() const {
  return is_normalized_ || stored_.is_floating() ? Type::floating(32)
                                                 : Type::integer(32, stored_.is_signed());
}

const char* Picture::suffix() const {
  if (seen_as().is_floating()) return "f";
  return stored_.is_signed() ? "i" : "ui";
}

Answer Picture::channel(int pixel, std::size_t colour) const {
  const std::size_t place = colours_.find("rgba"[colour]);
  if (place == std::string_view::npos) return colour == 3 ? 1 : 0;
  if (pixel < 0) return 0;
  const Real value = stored_.load(bytes, pixel * colours_.size() + place);
  // The embedded profile's bound; the full profile's is half an ulp tighter.
  return is_normalized_ ? Answer(value / stored_.max()).within_ulps(2) : value;
}

std::string Picture::mismatch(std::span<const std::byte> copy) const {
  for (std::size_t i = 0; i < pixels * colours_.size(); ++i) {
    const Real given = stored_.load(copy, i), expected = stored_.load(bytes, i);
    if (given == expected) continue;
    return fmt::format("stores {} in {} of pixel {}, expected {}", stored_.text(given),
                       colours_[i % colours_.size()], i / colours_.size(), stored_.text(expected));
  }
  return "";
}

int addressed(cl_addressing_mode mode, int at, int size) {
  if (mode == CL_ADDRESS_CLAMP) return at >= 0 && at < size ? at : -1;
  if (mode == CL_ADDRESS_CLAMP_TO_EDGE) return std::clamp(at, 0, size - 1);
  const int folded = (at + 2 * size) % (2 * size);
  return mode == CL_ADDRESS_REPEAT ? folded % size : std::min(folded, 2 * size - 1 - folded);
}

}  // namespace clgauge::builtin
