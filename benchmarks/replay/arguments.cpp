#include "replay/arguments.hpp"

#include <algorithm>

#include "replay/words.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace {

constexpr std::size_t max_width = 4096;  // a struct passes as its bytes, and drivers take no more than this

// "float4" gives "float" and "4".
std::pair<std::string_view, std::string_view> split_type(std::string_view type) {
  const std::size_t digits = type.find_last_not_of("0123456789") + 1;
  return {type.substr(0, digits), type.substr(digits)};
}

void check_supported(const Parameter& parameter) {
  const std::string& type = parameter.type;
  if (type.starts_with("image1d_") || type.starts_with("image2d_") || type.starts_with("image3d_") ||
      type == "sampler_t") {
    throw UsageError("bench passes numbers and buffers, and has nothing for a parameter of type {}", type);
  }
}

std::string example_for(const Parameter& parameter) {
  if (!parameter.passing) return "";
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

// TYPE or TYPE[N].
void parse_shape(std::string_view text, Argument& argument) {
  const std::size_t bracket = text.ends_with(']') ? text.find('[') : std::string_view::npos;
  const auto [number, width] = split_type(boost::trim_copy(text.substr(0, bracket)));
  const auto type = NumberType::named(number);
  if (!type)
    throw UsageError(
        "an argument is TYPE:VALUES, TYPE[N]:VALUES, TYPE[N] or local:TYPE[N], with a type such as int or "
        "float4");
  argument.type = *type;
  argument.count = argument.width = width.empty() ? 1 : parse_size(width);
  if (argument.width == 3) throw UsageError("give {0}4, since a {0}3 takes the room of four", number);
  if (argument.width > max_width) throw UsageError("a vector has at most {} elements", max_width);
  if (bracket == std::string_view::npos) return;
  argument.passing = Passing::buffer;
  argument.count *= parse_size(boost::trim_copy(text.substr(bracket + 1, text.size() - bracket - 2)));
}

Argument parse_argument(std::string_view text, std::size_t position) {
  const auto [shape, content] = split_at_colon(text);
  Argument argument;
  if (shape == "local") {
    parse_shape(content, argument);
    argument.passing = Passing::local;
    return argument;
  }
  parse_shape(shape, argument);
  if (content.empty() && argument.passing == Passing::value)
    throw UsageError("it needs a value, as in {}:1", shape);
  if (!content.empty())
    argument.initial = parse_content(content, argument.type, argument.count, argument.width, position);
  return argument;
}

// The driver would take an int for a float, or a long for a pointer.
void check_fit(const Argument& argument, const Parameter& parameter) {
  if (!parameter.passing) return;
  const auto declared = NumberType::named(split_type(parameter.type).first);
  const bool is_alike = !declared || (declared->size == argument.type.size &&
                                      declared->is_floating() == argument.type.is_floating());
  const bool is_raw =
      argument.passing == Passing::local || (argument.initial && !argument.initial->file.empty());
  if (argument.passing != parameter.passing || !(is_raw || is_alike)) {
    throw UsageError("the parameter is '{}', which takes something like {}", parameter.declaration(),
                     example_for(parameter));
  }
}

void add_expectation(std::string_view text, std::vector<Argument>& arguments, const std::string& parameters) {
  const auto [target, content] = split_at_colon(text);
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    Argument& argument = arguments[position];
    if (argument.passing != Passing::buffer ||
        (target != argument.name && target != std::to_string(position)))
      continue;
    if (argument.expected) throw UsageError("{} has an expected output already", argument.name);
    if (content.empty()) break;
    argument.expected = parse_content(content, argument.type, argument.count, argument.width, position);
    return;
  }
  throw UsageError("give a buffer's name or position, a colon and the values. The parameters:{}", parameters);
}

template <typename Function>
void blaming(const char* flag, const std::string& value, const Function& parse) {
  try {
    parse();
  } catch (const UsageError& error) {
    throw UsageError("{} '{:.200}': {}", flag, value, error.what());
  }
}

}  // namespace

std::string Argument::identity() const {
  return fmt::format("{} {}[{}] {} {}", static_cast<int>(passing), type.name, count,
                     initial ? initial->identity : "", expected ? expected->identity : "");
}

std::vector<Argument> parse_arguments(const std::vector<Parameter>& parameters,
                                      const std::vector<std::string>& arguments,
                                      const std::vector<std::string>& expectations) {
  std::for_each(parameters.begin(), parameters.end(), check_supported);
  if (arguments.size() != parameters.size()) {
    throw UsageError("the kernel takes one --arg for each of its parameters: {} needed, {} given{}",
                     parameters.size(), arguments.size(), listing(parameters));
  }
  std::vector<Argument> parsed;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    blaming("argument", arguments[i], [&] {
      parsed.push_back(parse_argument(arguments[i], i));
      parsed.back().name = parameters[i].name.empty() ? std::to_string(i) : parameters[i].name;
      check_fit(parsed.back(), parameters[i]);
    });
  }
  for (const auto& text : expectations) {
    blaming("expected output", text, [&] { add_expectation(text, parsed, listing(parameters)); });
  }
  return parsed;
}

}  // namespace clgauge::replay
