#include "replay/arguments.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>

#include "replay/words.hpp"
#include "support/errors.hpp"

namespace clgauge::replay {
namespace {

using Kind = Argument::Kind;

// image2d for image2d_t and for image2d_depth_t.
std::string image_kind_of(const Parameter& parameter) {
  const std::string kind = parameter.type.substr(parameter.type.find("image"));
  return boost::erase_first_copy(kind.substr(0, kind.rfind("_t")), "_depth");
}

std::string example_for(const Parameter& parameter) {
  if (!parameter.passing) return "";
  if (parameter.passing == Passing::sampler) return "--arg=sampler:unnormalized,clamp_to_edge,nearest";
  if (parameter.passing == Passing::image) {
    const std::string kind = image_kind_of(parameter);
    const char* const sizes = kind == "image3d" || kind == "image2d_array"   ? "64x64x4"
                              : kind == "image2d" || kind == "image1d_array" ? "64x64"
                                                                             : "64";
    return fmt::format("--arg='{}[{},rgba,float]:random'", kind, sizes);
  }
  const auto [number, width] = split_type(parameter.type);
  const std::string type =
      NumberType::named(number) ? fmt::format("{}{}", number, width == "3" ? "4" : width) : "TYPE";
  if (parameter.passing == Passing::value) return fmt::format("--arg={}:1", type);
  return fmt::format(
      fmt::runtime(parameter.passing == Passing::local ? "--arg='local:{}[64]'" : "--arg='{}[1024]:ramp'"),
      type);
}

std::string listing(const std::vector<Parameter>& parameters) {
  std::string text;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string line =
        fmt::format("{}  {:32} {}", i, parameters[i].declaration(), example_for(parameters[i]));
    text += fmt::format("\n  {}", boost::trim_copy(line));
  }
  return text;
}

Passing passing_for(Kind kind) {
  if (kind == Kind::value) return Passing::value;
  if (kind == Kind::local) return Passing::local;
  if (kind == Kind::sampler) return Passing::sampler;
  return kind == Kind::image ? Passing::image : Passing::buffer;
}

// The driver would take an int for a float, or a long for a pointer.
void check_fit(const Argument& argument, const Parameter& parameter) {
  if (!parameter.passing) return;
  const auto declared = NumberType::named(split_type(parameter.type).first);
  const bool is_alike = !declared || (declared->size == argument.type.size &&
                                      declared->is_floating() == argument.type.is_floating());
  const bool is_raw = argument.kind == Kind::local || argument.kind == Kind::null ||
                      (argument.initial && !argument.initial->file.empty());
  const bool lacks_padding = declared && argument.kind == Kind::value && argument.width == 3;
  if (passing_for(argument.kind) != parameter.passing || !(is_raw || is_alike) || lacks_padding ||
      (argument.kind == Kind::image && argument.image.kind() != image_kind_of(parameter))) {
    throw UsageError("the parameter is '{}', which takes something like {}", parameter.declaration(),
                     example_for(parameter));
  }
}

class Matcher {
 public:
  explicit Matcher(const std::vector<Parameter>& parameters) : parameters_(parameters) {}

  void add(std::string_view text, const std::string& name) {
    arguments.push_back(Argument::parse(text, arguments.size()));
    arguments.back().name = name.empty() ? std::to_string(arguments.size() - 1) : name;
  }

  void add_memory(std::string_view text) {
    const auto [name, rest] = split_at_colon(text);
    if (find(name)) throw UsageError("there is an argument {} already", name);
    if (!rest.empty()) add(rest, std::string(name));
    if (rest.empty() || !arguments.back().owns_memory())
      throw UsageError("give a name, a colon and a buffer");
  }

  // Once all arguments are there.
  void fit(std::size_t position) {
    Argument& argument = arguments[position];
    if (argument.kind != Kind::view) return check_fit(argument, parameters_[position]);
    View& view = argument.view;
    view.owner = owner_named(view.owner_name);
    const Argument& owner = arguments[view.owner];
    if (view.bytes != 0 && (owner.kind == Kind::image || view.offset + view.bytes > owner.bytes())) {
      throw UsageError("a part lies within a buffer, and {} is no buffer of {} bytes or more", owner.name,
                       view.offset + view.bytes);
    }
    Parameter untyped = parameters_[position];
    if (untyped.passing == Passing::buffer) untyped.type = "void";
    check_fit(owner, untyped);
  }

  void expect(std::string_view text) {
    const auto [name, content] = split_at_colon(text);
    const std::size_t position = owner_named(content.empty() ? "" : name);
    Argument& argument = arguments[position];
    if (argument.expected) throw UsageError("{} has an expected output already", argument.name);
    argument.expected = parse_content(content, argument.type, argument.count, argument.width, position);
  }

  void let_vary(std::string_view name) {
    Argument& argument = arguments[owner_named(name)];
    if (argument.expected) throw UsageError("{} has an expected output", argument.name);
    argument.varies = true;
  }

  std::vector<Argument> arguments;

 private:
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      if (name == arguments[position].name || name == std::to_string(position)) return position;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::size_t owner_named(std::string_view name) const {
    const auto position = find(name);
    if (position && arguments[*position].owns_memory()) return *position;
    throw UsageError(
        "give a buffer's name or position, or an image's, and for values a colon after it. The parameters:{}",
        listing(parameters_));
  }

  const std::vector<Parameter>& parameters_;
};

template <typename Function>
void blaming(const char* flag, const std::string& value, const Function& parse) {
  try {
    parse();
  } catch (const UsageError& error) {
    throw UsageError("{} '{:.200}': {}", flag, value, error.what());
  }
}

}  // namespace

std::vector<Argument> parse_arguments(const std::vector<Parameter>& parameters, const Settings& settings) {
  const std::vector<std::string> texts = settings.all("arg");
  if (texts.size() != parameters.size()) {
    throw UsageError("the kernel takes one --arg for each of its parameters: {} needed, {} given{}",
                     parameters.size(), texts.size(), listing(parameters));
  }
  Matcher matcher(parameters);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    blaming("argument", texts[i], [&] { matcher.add(texts[i], parameters[i].name); });
  }
  for (const auto& text : settings.all("memory")) blaming("memory", text, [&] { matcher.add_memory(text); });
  for (std::size_t i = 0; i < texts.size(); ++i) blaming("argument", texts[i], [&] { matcher.fit(i); });
  for (const auto& text : settings.all("expect"))
    blaming("expected output", text, [&] { matcher.expect(text); });
  for (const auto& text : settings.all("varies"))
    blaming("varying output", text, [&] { matcher.let_vary(text); });
  return matcher.arguments;
}

}  // namespace clgauge::replay
