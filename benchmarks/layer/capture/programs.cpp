#include "layer/capture/programs.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "layer/capture/registry.hpp"
#include "layer/capture/store.hpp"
#include "replay/source.hpp"
#include "support/hash.hpp"

namespace clgauge::layer::capture {
namespace {

struct Program {
  enum class Form { source, spirv, binary, linked };

  Form form = Form::linked;
  std::string bytes;
  std::shared_ptr<const Code> code;  // once it is built
  bool is_specialised = false;
};
using Form = Program::Form;
using Programs = Registry<cl_program, Program, &Table::clRetainProgram, &Table::clReleaseProgram>;
using Notify = void(CL_CALLBACK*)(cl_program, void*);

// Programs keep a binary with a terminating zero, or without.
std::string origin_name(std::string_view binary) {
  return "origin-" + Hash().add(binary.substr(0, binary.find_last_not_of('\0') + 1)).hex();
}

std::shared_ptr<const Code> code_from(const std::function<std::vector<Unit>()>& find_units) {
  try {
    return std::make_shared<const Code>(Code{find_units(), ""});
  } catch (const std::exception& error) {
    return std::make_shared<const Code>(Code{{}, error.what()});
  }
}

std::vector<Unit> units_of(const Program& program, const char* given_options, replay::Texts headers) {
  if (program.is_specialised) throw Refusal("its SPIR-V has specialisation constants");
  const replay::BuildOptions options(given_options != nullptr ? given_options : "");
  if (program.form == Form::spirv) return {{store("code", program.bytes, ".spv"), options.others}};
  if (program.form == Form::binary) {
    const std::optional<Record> origin = read_record(origin_name(program.bytes));
    if (!origin) return {{store("code", program.bytes, ".bin"), options.others}};
    std::vector<Unit> units;
    for (const auto& [file, its_options] : *origin) units.push_back({file, its_options});
    return units;
  }
  // Headers are read now: they may be temporary, and the working folder may change.
  const std::string name = "<source>";
  headers[name] = program.bytes;
  const replay::Source source = replay::read_source(std::filesystem::current_path() / name, options, headers);
  return {{store("code", source.files.size() > 1 ? source.text : program.bytes, ".cl"), options.others}};
}

// Before the driver starts, since its callback may make kernels at once.
void note_build(cl_program handle, const char* options, const replay::Texts& headers = {}) {
  std::optional<Program> program = Programs::find(handle);
  if (!program) {
    // An extension's function made it, past our hooks.
    program = {.form = Form::spirv};
    std::size_t size = 0;
    real.clGetProgramInfo(handle, CL_PROGRAM_IL, 0, nullptr, &size);
    program->bytes.resize(size);
    if (size == 0 || real.clGetProgramInfo(handle, CL_PROGRAM_IL, size, program->bytes.data(), nullptr) != 0)
      return;
    Programs::add(handle, *program);
  }
  if (program->form == Form::linked) return;
  const auto code = code_from([&] { return units_of(*program, options, headers); });
  Programs::with(handle, [&](Program& known) { known.code = code; });
}

cl_program from_source(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                       cl_int* status) {
  cl_program program = real.clCreateProgramWithSource(context, count, texts, lengths, status);
  std::string source;
  for (cl_uint i = 0; program != nullptr && i < count; ++i) {
    source.append(texts[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(texts[i]));
  }
  std::erase(source, '\0');
  return Programs::add(program, {.form = Form::source, .bytes = source});
}

cl_program from_spirv(cl_context context, const void* module, size_t size, cl_int* status) {
  cl_program program = real.clCreateProgramWithIL(context, module, size, status);
  if (program == nullptr) return nullptr;
  return Programs::add(program, {.form = Form::spirv, .bytes = {static_cast<const char*>(module), size}});
}

cl_program from_binary(cl_context context, cl_uint count, const cl_device_id* devices, const size_t* sizes,
                       const unsigned char** binaries, cl_int* statuses, cl_int* status) {
  cl_program program =
      real.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
  if (program == nullptr) return nullptr;
  Programs::add(program, {.form = Form::binary, .bytes = {reinterpret_cast<const char*>(*binaries), *sizes}});
  note_build(program, "");  // a compiled object is linked without a build
  return program;
}

cl_int specialise(cl_program program, cl_uint id, size_t size, const void* value) {
  Programs::with(program, [](Program& known) { known.is_specialised = true; });
  return real.clSetProgramSpecializationConstant(program, id, size, value);
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             Notify notify, void* data) {
  note_build(program, options);
  return real.clBuildProgram(program, count, devices, options, notify, data);
}

cl_int compile(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
               cl_uint header_count, const cl_program* headers, const char** names, Notify notify,
               void* data) {
  replay::Texts texts;
  for (cl_uint i = 0; headers != nullptr && names != nullptr && i < header_count; ++i) {
    Programs::with(headers[i], [&](const Program& header) { texts.emplace(names[i], header.bytes); });
  }
  note_build(program, options, texts);
  return real.clCompileProgram(program, count, devices, options, header_count, headers, names, notify, data);
}

// The linker's own options are left out: they only permit it to be less exact.
cl_program link(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                cl_uint input_count, const cl_program* inputs, Notify notify, void* data, cl_int* status) {
  cl_program program =
      real.clLinkProgram(context, count, devices, options, input_count, inputs, notify, data, status);
  if (program == nullptr) return nullptr;
  const auto code = code_from([&] {
    std::vector<Unit> units;
    for (cl_uint i = 0; i < input_count; ++i) {
      const auto input = code_of(inputs[i]);
      if (!input->refusal.empty()) throw Refusal("{}", input->refusal);
      units.append_range(input->units);
    }
    if (units.size() > 1 && !std::ranges::all_of(units, &Unit::is_source)) {
      throw Refusal("it is linked from parts that are not all source");
    }
    return units;
  });
  return Programs::add(program, {.code = code});
}

// A binary that the program asks for may come back, also in another of its processes.
cl_int describe_program(cl_program program, cl_program_info name, size_t room, void* value, size_t* size) {
  const cl_int status = real.clGetProgramInfo(program, name, room, value, size);
  if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr) return status;
  try {
    Record origin;
    for (const auto code = code_of(program); const Unit& unit : code->units)
      origin.emplace_back(unit.file, unit.options);
    std::vector<size_t> sizes(query_value<cl_uint>(real.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES));
    real.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(size_t), sizes.data(),
                          nullptr);
    for (size_t i = 0; i < sizes.size() && !origin.empty(); ++i) {
      if (const char* binary = static_cast<char**>(value)[i])
        write_record(origin_name({binary, sizes[i]}), origin);
    }
  } catch (const std::exception&) {
    return status;  // should it come back, it is saved as a binary
  }
  return status;
}

}  // namespace

void track_programs(Table& table) {
  Programs::hook(table);
  table.clCreateProgramWithSource = from_source;
  table.clCreateProgramWithIL = from_spirv;
  table.clCreateProgramWithBinary = from_binary;
  table.clSetProgramSpecializationConstant = specialise;
  table.clBuildProgram = build;
  table.clCompileProgram = compile;
  table.clLinkProgram = link;
  table.clGetProgramInfo = describe_program;
}

std::shared_ptr<const Code> code_of(cl_program program) {
  std::shared_ptr<const Code> code;
  Programs::with(program, [&](const Program& known) { code = known.code; });
  return code ? code
              : std::make_shared<const Code>(
                    Code{{}, "it is built into the device, or its code was not seen"});
}

}  // namespace clgauge::layer::capture
