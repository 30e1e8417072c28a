// The embedded kernels, and the ways to turn code into a built program.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "opencl/device_info.hpp"

namespace clgauge {

// By file name: kernels/*.cl, and the SPIR-V made from them. Defined in a generated source.
const std::map<std::string_view, std::string>& embedded_files();

// A file of kernels/, after the prelude that all of them share.
std::string kernel_source(std::string_view file);

// The SPIR-V made from a file of kernels/ for this device's shape. Throws Unsupported if there is none.
std::string_view kernel_spirv(std::string_view file, const DeviceInfo& device);

// A build option that no cache has seen. The kernels use NONCE as a constant: a comment would not defeat
// PoCL's.
struct Nonce {
  Nonce();
  [[nodiscard]] std::string option() const;
  cl_uint value;
};

using Binary = std::vector<unsigned char>;

cl::Program build_source(const cl::Context& context, const std::string& source,
                         const std::string& options = "");
cl::Program build_binary(const cl::Context& context, const Binary& binary, const std::string& options = "");
cl::Program build_spirv(const cl::Context& context, std::string_view module, const std::string& options = "");

Binary binary_of(const cl::Program& program);

}  // namespace clgauge
