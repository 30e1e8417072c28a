#include "kernel/code.hpp"

#include <cstring>

#include "harness/errors.hpp"
#include "harness/programs.hpp"
#include "kernel/files.hpp"
#include "kernel/settings.hpp"
#include "kernel/source.hpp"

namespace clgauge::kernel {
namespace {

bool is_source(const std::string& text) {
  // NVIDIA's binaries are PTX, which is text.
  const bool is_ptx =
      text.find("\n.version ") != std::string::npos && text.find("\n.target ") != std::string::npos;
  return !is_ptx && text.find('\0') == std::string::npos;
}

// Drivers trust a module, and end the process on one that is cut short or meant for Vulkan.
void check_spirv(const std::string& bytes, const std::string& name) {
  constexpr std::size_t header_words = 5;
  constexpr std::uint32_t op_capability = 17;
  constexpr std::uint32_t op_function_end = 56;
  constexpr std::uint32_t kernel_capability = 6;

  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(std::uint32_t));
  bool is_for_opencl = false;
  std::uint32_t opcode = 0;
  std::size_t at = header_words;
  for (; at < words.size() && words[at] >> 16 != 0; at += words[at] >> 16) {
    opcode = words[at] & 0xFFFF;
    is_for_opencl |= opcode == op_capability && at + 1 < words.size() && words[at + 1] == kernel_capability;
  }
  if (at * sizeof(std::uint32_t) != bytes.size() || opcode != op_function_end) {
    throw UsageError("{} is SPIR-V, but cut short or damaged", name);
  }
  if (!is_for_opencl) throw UsageError("{} is SPIR-V for a graphics API, not for OpenCL", name);
}

}  // namespace

Code::Code(const std::filesystem::path& file, const std::string& build_options)
    : bytes_(read_file(file)), files_{file} {
  if (bytes_.empty()) throw UsageError("{} is empty", file.string());
  const BuildOptions options(build_options);
  options_ = options.others;
  if (bytes_.starts_with("\x03\x02\x23\x07")) {
    kind_ = Kind::spirv;
    check_spirv(bytes_, file.string());
    content_hash_ = Hash().add(bytes_).hex();
  } else if (is_source(as_text(bytes_))) {
    kind_ = Kind::source;
    const Source source = read_source(file, options.include_folders);
    bytes_ = source.text;
    content_hash_ = source.content.hex();
    files_.insert(files_.end(), source.files.begin(), source.files.end());
  }
  // A binary has no hash: each driver has its own, so no two drivers could be compared.
}

cl::Program Code::build(const cl::Context& context) const {
  if (kind_ == Kind::source) return build_source(context, bytes_, options_);
  if (kind_ == Kind::spirv) return build_spirv(context, bytes_, options_);
  return build_binary(context, Binary(bytes_.begin(), bytes_.end()), options_);
}

cl::Program Code::build_to_inspect(const cl::Context& context, const DeviceInfo& device) const {
  const std::string name = files_.front().string();
  if (kind_ == Kind::spirv && !device.takes_spirv) {
    throw UsageError("{} is SPIR-V, which this driver ({}) does not take", name, device.driver_version);
  }
  Code described = *this;
  if (kind_ != Kind::binary) described.options_ += " -cl-kernel-arg-info";
  try {
    return described.build(context);
  } catch (const cl::Error& error) {
    if (kind_ != Kind::binary || error.err() == CL_INVALID_BUILD_OPTIONS) {
      throw UsageError("{} does not build: {}", name, describe(error));
    }
    throw UsageError(
        "{} is neither OpenCL C nor SPIR-V, and this driver ({} {}) refuses it as a binary. A binary from "
        "another "
        "driver, version or device does not carry over: make it again with --save_binary. {}",
        name, device.platform_name, device.driver_version, describe(error));
  }
}

Code Code::unseen() const {
  Code code = *this;
  // A comment or an unused constant would vanish before some caches look.
  if (kind_ == Kind::source) code.bytes_ += fmt::format("__kernel void clgauge_{}() {{}}\n", Nonce().value);
  return code;
}

}  // namespace clgauge::kernel
