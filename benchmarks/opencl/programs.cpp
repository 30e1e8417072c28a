#include "opencl/programs.hpp"

#include <fmt/format.h>

#include <random>

#include "opencl/later_calls.hpp"
#include "support/errors.hpp"

namespace clgauge {
namespace {

cl::Program built(cl::Program program, const std::string& options) {
  program.build(options.c_str());
  return program;
}

}  // namespace

std::string kernel_source(std::string_view file) {
  // #line keeps the line numbers in a compiler's log true to the file.
  return fmt::format("{}\n#line 1\n{}", embedded_files().at("prelude.cl"), embedded_files().at(file));
}

std::string_view kernel_spirv(std::string_view file, const DeviceInfo& device) {
  if (!device.takes_spirv) throw Unsupported("the driver takes no SPIR-V");
  if (device.handle.getInfo<CL_DEVICE_ADDRESS_BITS>() != 64)
    throw Unsupported("our SPIR-V is for 64-bit devices");
  const auto found = embedded_files().find(fmt::format("{}.{}.spv", file, device.by_shape("gpu", "cpu")));
  if (found == embedded_files().end()) throw Unsupported("bench was built without clang and llvm-spirv");
  return found->second;
}

Nonce::Nonce() : value(std::random_device()() >> 1) {}

std::string Nonce::option() const { return fmt::format("-DNONCE={}", value); }

cl::Program build_source(const cl::Context& context, const std::string& source, const std::string& options) {
  return built(cl::Program(context, source), options);
}

cl::Program build_binary(const cl::Context& context, const Binary& binary, const std::string& options) {
  return built(cl::Program(context, context.getInfo<CL_CONTEXT_DEVICES>(), {binary}), options);
}

cl::Program build_spirv(const cl::Context& context, std::string_view module, const std::string& options) {
  cl_int status = CL_SUCCESS;
  const cl::Program program(
      LATER_CALL(clCreateProgramWithIL)(context(), module.data(), module.size(), &status));
  check_status(status, "clCreateProgramWithIL");
  return built(program, options);
}

Binary binary_of(const cl::Program& program) {
  auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  if (binaries.empty() || binaries.front().empty()) throw Unsupported("the driver gives no program binaries");
  return binaries.front();
}

}  // namespace clgauge
