// The user's program: OpenCL C, SPIR-V or a driver's binary, told apart by content.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "opencl/device_info.hpp"
#include "replay/spirv.hpp"
#include "support/errors.hpp"

namespace clgauge::replay {

// The driver refuses the code. That may be the fault of either.
using BuildFailure = FormattedError<struct BuildKind>;

class Code {
 public:
  enum class Kind { source, spirv, binary };

  Code(const std::filesystem::path& file, const std::string& build_options);

  // Adds a source that is compiled apart. Throws UsageError unless both are source.
  void link(const Code& other);

  [[nodiscard]] cl::Program build(const cl::Context& context) const;

  // With the kernels' parameters described, where the driver can. Throws BuildFailure, or for a
  // binary UsageError, with the cause.
  [[nodiscard]] cl::Program build_to_inspect(const cl::Context& context, const DeviceInfo& device) const;

  [[nodiscard]] std::string foreign_binary_message(const DeviceInfo& device,
                                                   const std::string& symptom) const;

  // Of a kernel from build_to_inspect().
  [[nodiscard]] std::vector<Parameter> parameters(const cl::Kernel& kernel) const;

  // The kernels that its text seems to hold, for when no driver tells.
  [[nodiscard]] std::vector<std::string> apparent_kernels() const;

  // The same kernels in a source that no cache has seen. SPIR-V and binaries stay as they are.
  [[nodiscard]] Code unseen() const;

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::string& options() const { return options_; }
  [[nodiscard]] bool may_print() const;

  // The file and those that it includes.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

  // Changes with the content and the options, but not with the path or the driver.
  [[nodiscard]] std::string identity() const { return content_hash_ + options_; }

 private:
  [[nodiscard]] cl::Program compile(const cl::Context& context) const;

  Kind kind_ = Kind::binary;
  std::string bytes_, options_, content_hash_;
  std::vector<std::filesystem::path> files_;
  Signatures signatures_;
  std::vector<Code> linked_;
};

}  // namespace clgauge::replay
