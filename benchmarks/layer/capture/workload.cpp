#include "layer/capture/workload.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace clgauge::layer::capture {
namespace {

using replay::NumberType;

constexpr std::size_t longest_list = 16;

std::vector<replay::Bits> numbers_in(std::string_view bytes, const NumberType& type) {
  std::vector<replay::Bits> numbers;
  for (std::size_t at = 0; at < bytes.size(); at += type.size) numbers.push_back(type.load(&bytes[at]));
  return numbers;
}

// One number for all, a short list, or a file.
std::string values_text(std::string_view bytes, const NumberType& type) {
  const bool is_constant = bytes.substr(type.size) == bytes.substr(0, bytes.size() - type.size);
  const std::string_view listed = is_constant ? bytes.substr(0, type.size) : bytes;
  if (listed.size() <= longest_list * type.size) {
    const std::vector<replay::Bits> numbers = numbers_in(listed, type);
    // No text gives a NaN's bits back.
    if (std::ranges::all_of(numbers,
                            [&](replay::Bits bits) { return type.parse(type.format(bits)) == bits; })) {
      std::vector<std::string> texts(numbers.size());
      std::ranges::transform(numbers, texts.begin(), [&](replay::Bits bits) { return type.format(bits); });
      return fmt::to_string(fmt::join(texts, ","));
    }
  }
  return "file:" + store("data", bytes, ".bin");
}

// Only for the reader: the bytes are the same whatever the type.
NumberType likely_type(std::string_view bytes) {
  if (bytes.size() % 4 != 0) return replay::byte_type;
  const auto sizes_are = [&](const auto& wanted) {
    return std::ranges::all_of(numbers_in(bytes, replay::float_type), [&](replay::Bits bits) {
      return wanted(std::abs(replay::float_type.to_double(bits)));
    });
  };
  if (sizes_are([](double size) { return size > 1e-9 && size < 1e9; })) return replay::float_type;
  return NumberType::named("int").value_or(replay::byte_type);
}

std::string value_text(const std::string& bytes, const Declaration& declaration) {
  if (declaration.is_pointer_to_memory && bytes == std::string(sizeof(cl_mem), '\0')) return "null";
  NumberType type = declaration.type.value_or(likely_type(bytes));
  if (bytes.size() % type.size != 0 || bytes.size() == 3 * type.size) type = replay::byte_type;
  const std::size_t width = bytes.size() / type.size;
  return fmt::format("{}{}:{}", type.name, width == 1 ? "" : std::to_string(width), values_text(bytes, type));
}

class Writer {
 public:
  explicit Writer(const Snapshot& snapshot) : snapshot_(snapshot) {
    for (std::size_t i = 0; i < snapshot.memories.size(); ++i) owners_.push_back(owner_of(i));
    add_code();
    add_range("global", snapshot.ranges.global);
    add_range("local", snapshot.ranges.local);
    if (std::ranges::any_of(snapshot.ranges.offset, std::identity()))
      add_range("offset", snapshot.ranges.offset);
    add_arguments();
    add_outputs();
    for (const std::string& word : snapshot.traits.leeway.allowed()) add("allow", word);
    const auto text = [&](cl_device_info name) {
      return query_text(real.clGetDeviceInfo, snapshot.device, name);
    };
    add("captured_on", fmt::format("{}, {}", text(CL_DEVICE_NAME), text(CL_DRIVER_VERSION)));
  }

  Record record;

 private:
  void add(const char* key, const std::string& value) { record.emplace_back(key, value); }

  void add_range(const char* key, const std::vector<size_t>& sizes) {
    for (const size_t size : sizes) add(key, std::to_string(size));
  }

  void add_code() {
    const std::vector<Unit>& units = snapshot_.kernel.code->units;
    add("kernel", units.at(0).file);
    add("kernel_name", snapshot_.kernel.name);
    if (!units[0].options.empty()) add("build_options", units[0].options);
    for (const Unit& unit : std::span(units).subspan(1)) {
      add("link", unit.file);
      add("link_options", unit.options);
    }
  }

  // The first argument that is all of it, or else a name of its own.
  [[nodiscard]] std::string owner_of(std::size_t memory) const {
    const auto whole = std::ranges::find_if(snapshot_.bindings, [&](const Binding& binding) {
      return binding.kind == Binding::Kind::memory && binding.memory == memory && is_whole(binding);
    });
    return whole == snapshot_.bindings.end() ? fmt::format("shared-{}", memory)
                                             : std::to_string(whole - snapshot_.bindings.begin());
  }

  [[nodiscard]] bool is_whole(const Binding& binding) const {
    return binding.size == snapshot_.memories[binding.memory].region.size;
  }

  [[nodiscard]] std::string memory_text(std::size_t index) const {
    const auto& [region, before, after, varies] = snapshot_.memories[index];
    const NumberType type = type_of(snapshot_, index);
    const std::string shape = region.image ? region.image->text()
                                           : fmt::format("{}{}[{}]", region.svm != nullptr ? "svm:" : "",
                                                         type.name, region.size / type.size);
    return shape + ":" + values_text(before, type);
  }

  [[nodiscard]] std::string argument_text(std::size_t position) const {
    const Binding& binding = snapshot_.bindings[position];
    const RawArgument& raw = snapshot_.kernel.arguments[position];
    const Declaration& declaration = snapshot_.traits.parameters[position];
    if (binding.kind == Binding::Kind::value) return value_text(raw.bytes, declaration);
    if (binding.kind == Binding::Kind::sampler) return "sampler:" + binding.sampler.text();
    if (binding.kind == Binding::Kind::no_value) {
      const bool is_null = declaration.is_pointer_to_memory || raw.call == RawArgument::Call::svm_pointer;
      return is_null ? "null" : fmt::format("local:uchar[{}]", raw.size);
    }
    const std::string& owner = owners_[binding.memory];
    if (owner == std::to_string(position)) return memory_text(binding.memory);
    return is_whole(binding) ? "same:" + owner
                             : fmt::format("part:{},{},{}", owner, binding.offset, binding.size);
  }

  void add_arguments() {
    for (const Declaration& declaration : snapshot_.traits.parameters) add("parameters", declaration.name);
    for (std::size_t i = 0; i < snapshot_.bindings.size(); ++i) add("args", argument_text(i));
    for (std::size_t i = 0; i < owners_.size(); ++i) {
      if (owners_[i].starts_with("shared")) add("memory", owners_[i] + ":" + memory_text(i));
    }
  }

  // An input is expected to stay as it is, which catches a stray write.
  void add_outputs() {
    for (std::size_t i = 0; i < owners_.size(); ++i) {
      const auto& [region, before, after, varies] = snapshot_.memories[i];
      varies ? add("varies", owners_[i])
             : add("expect", owners_[i] + ":" + values_text(after, type_of(snapshot_, i)));
      if (!varies && after != before) add("#writes", "");
    }
    if (snapshot_.wavers) add("#wavers", "");
  }

  const Snapshot& snapshot_;
  std::vector<std::string> owners_;  // of each memory
};

}  // namespace

Record workload_of(const Snapshot& snapshot) { return Writer(snapshot).record; }

}  // namespace clgauge::layer::capture
