#include "replay/spirv.hpp"

#include <cstring>
#include <span>

#include "support/errors.hpp"

namespace clgauge::replay {
namespace {

using Word = std::uint32_t;

// The numbers are those of the SPIR-V specification.
enum Opcode : std::uint16_t {
  op_name = 5,
  op_entry_point = 15,
  op_capability = 17,
  op_type_int = 21,
  op_type_float = 22,
  op_type_vector = 23,
  op_type_image = 25,
  op_type_sampler = 26,
  op_type_struct = 30,
  op_type_pointer = 32,
  op_function = 54,
  op_function_parameter = 55,
  op_function_end = 56,
};
constexpr Word kernel_capability = 6, workgroup_storage = 4, function_storage = 7, buffer_dimension = 5;
constexpr std::size_t header_words = 5;

struct Instruction {
  [[nodiscard]] Word operator[](std::size_t index) const {
    return index < operands.size() ? operands[index] : 0;
  }

  [[nodiscard]] std::string text_from(std::size_t index) const {
    const auto rest = operands.subspan(std::min(index, operands.size()));
    const std::string_view padded(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
    return std::string(padded.substr(0, padded.find('\0')));
  }

  Word opcode = 0;
  std::span<const Word> operands;
};

// SPIR-V's integers have no sign.
std::string number_name(Word opcode, Word bits) {
  if (opcode == op_type_float) return bits == 16 ? "half" : bits == 32 ? "float" : "double";
  return bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
}

std::string image_name(Word dimension, bool is_array) {
  if (dimension == buffer_dimension) return "image1d_buffer_t";
  return fmt::format("image{}d{}_t", dimension + 1, is_array ? "_array" : "");
}

// A module declares names and types before the functions that use them.
class Reader {
 public:
  void read(const Instruction& op) {
    switch (op.opcode) {
      case op_capability:
        is_for_opencl |= op[0] == kernel_capability;
        break;
      case op_entry_point:
        kernels_[op[1]] = op.text_from(2);
        break;
      case op_name:
        names_[op[0]] = op.text_from(1);
        break;
      case op_type_int:
      case op_type_float:
        define(op[0], number_name(op.opcode, op[1]));
        break;
      case op_type_vector:
        define(op[0], fmt::format("{:.8}{}", types_[op[1]].type, op[2]));
        break;
      case op_type_image:
        define(op[0], image_name(op[2], op[4] != 0), Passing::image);
        break;
      case op_type_sampler:
        define(op[0], "sampler_t", Passing::sampler);
        break;
      case op_type_struct:
        define(op[0], "struct");
        break;
      case op_type_pointer:
        define(op[0], types_[op[2]].type, passing_of(op[1]));
        break;
      case op_function:
        signature_ = kernels_.contains(op[1]) ? &signatures[kernels_[op[1]]] : nullptr;
        break;
      case op_function_parameter:
        if (signature_ != nullptr)
          signature_->push_back({names_[op[1]], types_[op[0]].type, types_[op[0]].passing});
        break;
      default:
        break;
    }
  }

  bool is_for_opencl = false;
  Signatures signatures;

 private:
  // A struct passes by value as a pointer into the function's own storage.
  static Passing passing_of(Word storage) {
    return storage == function_storage    ? Passing::value
           : storage == workgroup_storage ? Passing::local
                                          : Passing::buffer;
  }

  void define(Word id, const std::string& type, Passing passing = Passing::value) {
    types_[id] = {"", type, passing};
  }

  std::map<Word, std::string> kernels_, names_;
  std::map<Word, Parameter> types_;
  std::vector<Parameter>* signature_ = nullptr;
};

}  // namespace

Signatures read_signatures(std::string_view module, const std::string& file) {
  std::vector<Word> words(module.size() / sizeof(Word));
  std::memcpy(words.data(), module.data(), words.size() * sizeof(Word));
  Reader reader;
  Instruction op;
  std::size_t at = header_words;
  while (at < words.size()) {
    const std::size_t length = words[at] >> 16;
    if (length == 0 || at + length > words.size()) break;
    op = {words[at] & 0xFFFF, std::span(words).subspan(at + 1, length - 1)};
    reader.read(op);
    at += length;
  }
  if (at * sizeof(Word) != module.size() || op.opcode != op_function_end) {
    throw UsageError("{} is SPIR-V, but cut short or damaged", file);
  }
  if (!reader.is_for_opencl) throw UsageError("{} is SPIR-V for a graphics API, not for OpenCL", file);
  return reader.signatures;
}

}  // namespace clgauge::replay
