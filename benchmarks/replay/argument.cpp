#include "replay/argument.hpp"

#include "replay/words.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace {

using Kind = Argument::Kind;

constexpr std::size_t max_width =
    1 << 15;  // a struct passes as its bytes, and drivers take no more than this

// TYPE or TYPE[N].
void parse_numbers(std::string_view text, Argument& argument) {
  const std::size_t bracket = text.ends_with(']') ? text.find('[') : std::string_view::npos;
  const auto [number, width] = split_type(boost::trim_copy(text.substr(0, bracket)));
  const auto type = NumberType::named(number);
  if (!type) {
    throw UsageError(
        "an argument is TYPE:VALUES, TYPE[N]:VALUES, TYPE[N] or local:TYPE[N], with a type such as int or "
        "float4; or it starts with image2d, sampler, svm, same, part or null");
  }
  argument.type = *type;
  argument.count = argument.width = width.empty() ? 1 : parse_size(width);
  const bool may_be_struct = argument.type.size == 1 && bracket == std::string_view::npos;
  if (argument.width == 3 && !may_be_struct)
    throw UsageError("give {0}4, since a {0}3 takes the room of four", number);
  if (argument.width > max_width) throw UsageError("a vector has at most {} elements", max_width);
  if (bracket == std::string_view::npos) return;
  argument.kind = Kind::buffer;
  argument.count *= parse_size(boost::trim_copy(text.substr(bracket + 1, text.size() - bracket - 2)));
}

void parse_image(std::string_view text, Argument& argument) {
  argument.kind = Kind::image;
  argument.image = ImageShape::parse(text);
  argument.type = argument.image.number_type();
  argument.width = argument.image.numbers_in_pixel();
  argument.count = argument.width * argument.image.pixels();
}

View parse_part(std::string_view text) {
  const Words words = split(text, ',');
  if (words.size() != 3) throw UsageError("a part is part:ARGUMENT,OFFSET,BYTES");
  return {std::string(words[0]), 0, words[1] == "0" ? 0 : parse_size(words[1]), parse_size(words[2])};
}

}  // namespace

Argument Argument::parse(std::string_view text, std::size_t position) {
  const auto [shape, rest] = split_at_colon(text);
  Argument argument;
  if (shape == "null" && rest.empty()) {
    argument.kind = Kind::null;
  } else if (shape == "sampler") {
    argument.kind = Kind::sampler;
    argument.sampler = SamplerSettings::parse(rest);
  } else if (shape == "same" || shape == "part") {
    argument.kind = Kind::view;
    argument.view = shape == "same" ? View{std::string(rest)} : parse_part(rest);
  } else if (shape == "local") {
    parse_numbers(rest, argument);
    argument.kind = Kind::local;
  } else if (shape == "svm") {
    if (!rest.starts_with("svm")) argument = parse(rest, position);
    if (argument.kind != Kind::buffer) throw UsageError("shared memory is svm:TYPE[N] or svm:TYPE[N]:VALUES");
    argument.kind = Kind::svm;
  } else {
    shape.starts_with("image") ? parse_image(shape, argument) : parse_numbers(shape, argument);
    if (!rest.empty())
      argument.initial = parse_content(rest, argument.type, argument.count, argument.width, position);
    if (rest.empty() && argument.kind == Kind::value) throw UsageError("it needs a value, as in {}:1", shape);
  }
  return argument;
}

std::string Argument::identity() const {
  std::string text = fmt::format("{} {}[{}] {} {}", static_cast<int>(kind), type.name, count,
                                 initial ? initial->identity : "", expected ? expected->identity : "");
  if (kind == Kind::image) text += image.text();
  if (kind == Kind::sampler) text += sampler.text();
  if (kind == Kind::view) text += fmt::format("{} {} {}", view.owner, view.offset, view.bytes);
  return varies ? text + " varies" : text;
}

}  // namespace clgauge::replay
