#include "replay/code.hpp"

#include <algorithm>

#include "opencl/programs.hpp"
#include "replay/files.hpp"
#include "replay/outline.hpp"
#include "replay/source.hpp"
#include "support/errors.hpp"

namespace clgauge::replay {
namespace {

bool is_source(const std::string& text) {
  // NVIDIA's binaries are PTX, which is text.
  const bool is_ptx = text.contains("\n.version ") && text.contains("\n.target ");
  return !is_ptx && !text.contains('\0');
}

}  // namespace

Code::Code(const std::filesystem::path& file, const std::string& build_options)
    : bytes_(read_file(file)), files_{file} {
  if (bytes_.empty()) throw UsageError("{} is empty", file.string());
  const BuildOptions options(build_options);
  options_ = options.others;
  if (is_spirv(bytes_)) {
    kind_ = Kind::spirv;
    signatures_ = read_signatures(bytes_, file.string());
    content_hash_ = Hash().add(bytes_).hex();
  } else if (is_source(as_text(bytes_))) {
    kind_ = Kind::source;
    const Source source = read_source(file, options);
    bytes_ = source.text;
    content_hash_ = source.content.hex();
    files_.append_range(source.files);
  } else if (file.extension() == ".cl") {
    throw UsageError("{} is named as OpenCL C but is no such text: save it as UTF-8", file.string());
  }
  // A binary has no hash: each driver has its own, so no two drivers could be compared.
}

void Code::link(const Code& other) {
  if (kind_ != Kind::source || other.kind_ != Kind::source) throw UsageError("--link joins OpenCL C only");
  linked_.push_back(other);
  content_hash_ += other.identity();
  files_.append_range(other.files_);
}

cl::Program Code::compile(const cl::Context& context) const {
  cl::Program unit(context, bytes_);
  unit.compile(options_.c_str());
  return unit;
}

cl::Program Code::build(const cl::Context& context) const {
  if (!linked_.empty()) {
    std::vector<cl::Program> units = {compile(context)};
    for (const Code& other : linked_) units.push_back(other.compile(context));
    return cl::linkProgram(units);
  }
  if (kind_ == Kind::source) return build_source(context, bytes_, options_);
  if (kind_ == Kind::spirv) return build_spirv(context, bytes_, options_);
  return build_binary(context, Binary(bytes_.begin(), bytes_.end()), options_);
}

cl::Program Code::build_to_inspect(const cl::Context& context, const DeviceInfo& device) const {
  const std::string name = files_.front().string();
  if (kind_ == Kind::spirv && !device.takes_spirv) {
    throw BuildFailure("{} is SPIR-V, which this driver ({}) does not take", name, device.driver_version);
  }
  Code described = *this;
  if (kind_ == Kind::source) described.options_ += " -cl-kernel-arg-info";
  try {
    return described.build(context);
  } catch (const cl::Error& error) {
    if (kind_ != Kind::binary || error.err() == CL_INVALID_BUILD_OPTIONS) {
      throw BuildFailure("{} does not build: {}", name, describe(error));
    }
    throw UsageError("{}", foreign_binary_message(device, describe(error)));
  }
}

std::string Code::foreign_binary_message(const DeviceInfo& device, const std::string& symptom) const {
  return fmt::format(
      "{} is neither OpenCL C nor SPIR-V, so it is a binary from another driver, version or device, or is "
      "damaged. Make it again with --save_binary.\n{} {}: {}",
      files_.front().string(), device.platform_name, device.driver_version, symptom);
}

std::vector<Parameter> Code::parameters(const cl::Kernel& kernel) const {
  const auto found = signatures_.find(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>());
  return found != signatures_.end() ? found->second : parameters_from_driver(kernel);
}

std::vector<std::string> Code::apparent_kernels() const {
  std::vector<std::string> names;
  for (const auto& [name, parameters] : signatures_) names.push_back(name);
  if (kind_ != Kind::source) return names;
  const Outline outline(bytes_);
  return {outline.kernel_names().begin(), outline.kernel_names().end()};
}

bool Code::may_print() const {
  return bytes_.contains("printf") || std::ranges::any_of(linked_, &Code::may_print);
}

Code Code::unseen() const {
  Code code = *this;
  // A comment or an unused constant would vanish before some caches look.
  if (kind_ == Kind::source) code.bytes_ += fmt::format("__kernel void clgauge_{}() {{}}\n", Nonce().value);
  return code;
}

}  // namespace clgauge::replay
