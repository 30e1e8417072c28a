// Many functions checked in one row and one program, so that a broken one hides none of the others.
#pragma once

#include <memory>
#include <span>

#include "families/builtin/finding.hpp"
#include "families/builtin/target.hpp"
#include "measure/workload.hpp"

namespace clgauge::builtin {

// One function's case in the kernel's switch, with its own buffers.
class Probe {
 public:
  virtual ~Probe() = default;

  [[nodiscard]] virtual std::string call() const = 0;
  [[nodiscard]] virtual std::string type_name() const = 0;
  [[nodiscard]] virtual std::string code() const = 0;

  // The same for all the probes of a row.
  [[nodiscard]] virtual bool needs_own_kernel() const { return false; }

  // The kernel's first argument, which picks the case, is already set.
  virtual void enqueue(cl::Kernel& kernel, const cl::CommandQueue& queue, std::size_t group_size) = 0;
  virtual void poison() = 0;
  virtual Finding examine(std::size_t group_size) = 0;
};

using Probes = std::vector<std::unique_ptr<Probe>>;

struct Fault {
  std::string call, text;
};

// Throws Failure if there are any, with a first line that names them all.
void fail_on(const std::vector<Fault>& faults, std::size_t functions);

class ProbingWorkload : public Workload {
 protected:
  // Builds the kernel of `file` with these cases. Those that do not build fail the next check().
  void set_up(const char* file, std::string options, Probes probes);

 private:
  // The probes from `first` on that share a kernel.
  struct Part {
    cl::Kernel kernel;
    std::size_t group_size, first, count;
  };

  void submit() override;
  void poison() override;
  void check() override;

  void build(std::size_t first, std::size_t count);
  void add_parts(std::size_t first, std::size_t count);
  [[nodiscard]] std::string kernel_code(std::size_t first, std::size_t count) const;

  const char* file_ = nullptr;
  std::string options_;
  Probes probes_;
  std::vector<Part> parts_;
  std::vector<Fault> build_faults_;
};

constexpr const char* shared_file = "builtin.cl";

// A file of kernels/ after the shared one, with `code` in place of the word GENERATED.
std::string source_with(const char* file, const std::string& code);

// The largest that the kernel allows, of a size that is no power of two and its halves. Each divides `lanes`.
std::size_t collective_group_size(const Device& device, const cl::Kernel& kernel);

// The first argument of the kernel stays as it is.
template <typename... Args>
void set_later_arguments(cl::Kernel& kernel, const Args&... args) {
  cl_uint index = 0;
  (kernel.setArg(++index, args), ...);
}

template <typename T>
cl::Buffer buffer_with(const Device& device, const std::vector<T>& values) {
  cl::Buffer buffer = device.buffer(values.size() * sizeof(T));
  device.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
  return buffer;
}

// A read that does nothing leaves poison.
template <typename T>
std::vector<T> content_of(const Device& device, const RawArray& array) {
  std::vector<T> values(array.bytes() / sizeof(T));
  poison_values(std::span(values));
  device.queue().enqueueReadBuffer(array.buffer(), CL_TRUE, 0, array.bytes(), values.data());
  return values;
}

}  // namespace clgauge::builtin
