#include "layer/capture/traits.hpp"

#include <algorithm>
#include <cstring>

#include "layer/capture/leeway.hpp"
#include "layer/capture/store.hpp"
#include "replay/outline.hpp"

namespace clgauge::layer::capture {
namespace {

// A program's kernels come one after another, and its source may be megabytes.
std::shared_ptr<const replay::Outline> outline_of(const std::string& file) {
  thread_local std::pair<std::string, std::shared_ptr<const replay::Outline>> last;
  if (last.first != file) last = {file, std::make_shared<const replay::Outline>(stored(file))};
  return last.second;
}

void learn_from(const std::set<std::string_view>& words, Traits& traits) {
  if (words.contains("enqueue_kernel")) throw Refusal("it launches kernels itself");
  allow_for(words, traits.leeway);
  traits.may_print = traits.may_print || words.contains("printf");
}

Declaration declared_by(const std::vector<std::string>& words) {
  if (words.size() < 2) return {};
  Declaration declaration = {.name = words.back()};
  bool is_unsigned = false;
  for (const std::string& word : std::span(words).first(words.size() - 1)) {
    const std::string type = (is_unsigned ? "u" : "") + std::string(replay::split_type(word).first);
    if (const auto number = replay::NumberType::named(word == "unsigned" ? "uint" : type))
      declaration.type = number;
    is_unsigned = is_unsigned || word == "unsigned";
    declaration.is_pointer_to_memory |= word.ends_with("global") || word.ends_with("constant");
  }
  return declaration;
}

// In SPIR-V, printf is the extended instruction 184.
bool compiled_code_may_print(const std::string& bytes) {
  constexpr std::uint32_t op_ext_inst = 12, printf_number = 184;
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  for (std::size_t i = 0; i + 4 < words.size(); ++i) {
    if ((words[i] & 0xFFFF) == op_ext_inst && words[i + 4] == printf_number) return true;
  }
  return bytes.contains("printf");
}

}  // namespace

Traits traits_of(const Kernel& kernel) {
  if (!kernel.code->refusal.empty()) throw Refusal("{}", kernel.code->refusal);
  Traits traits;
  traits.parameters.resize(kernel.arguments.size());
  for (const Unit& unit : kernel.code->units) {
    const auto has_option = [&](const char* text) { return unit.options.contains(text); };
    if (!unit.is_source() || has_option("-cl-fast-relaxed-math") || has_option("-cl-unsafe-math")) {
      traits.leeway.allow("relaxed_math");
    }
    if (!unit.is_source()) {
      traits.may_print = compiled_code_may_print(stored(unit.file));
      continue;
    }
    const auto outline = outline_of(unit.file);
    learn_from(outline->words_within_reach(kernel.name, unit.options), traits);
    const auto declarations = outline->parameters(kernel.name);
    if (declarations.size() == traits.parameters.size()) {
      std::ranges::transform(declarations, traits.parameters.begin(), declared_by);
    }
  }
  return traits;
}

}  // namespace clgauge::layer::capture
