// From code to a kernel.
#include <algorithm>

#include "measure/workload.hpp"
#include "opencl/programs.hpp"

namespace clgauge::build {
namespace {

constexpr std::size_t work_items = 16;

struct Code {
  const char* file;
  const char* kernel;
  cl_uint (*output)(cl_uint id_plus_nonce);
};

cl_uint sorted_digest(cl_uint state) {
  std::array<cl_uint, 64> values{};
  for (auto& value : values) {
    state = state * 1664525 + 1013904223;
    value = (state ^ state >> 15) >> 1;
  }
  std::ranges::sort(values);
  cl_uint digest = 0;
  for (const cl_uint value : values) digest = digest * 31 + value;
  return digest >> 1;
}

constexpr Code one_line = {"build.cl", "offset", [](cl_uint value) { return value; }};
constexpr Code large = {"build_large.cl", "sort_network", sorted_digest};

// Times make_program() and the creation of its kernel. The check launches that kernel, and its output holds
// the nonce: a driver that serves a stale program fails.
class Build : public KernelWorkload<cl_uint> {
 public:
  explicit Build(Code code = one_line) : code_(code), source_(kernel_source(code.file)) {}

 protected:
  virtual cl::Program make_program() { return build_source(context(), source_, nonce_.option()); }

  void prepare() override { output_ = Array<cl_uint>(device(), work_items); }
  void before_trial() override { launch_ = {}; }
  void submit() override { launch_ = {cl::Kernel(make_program(), code_.kernel), work_items, work_items}; }

  void check() override {
    launch();
    expect_output();
  }

  void launch() {
    with_arguments(launch_.kernel, output_);
    enqueue(launch_);
    finish(queue());
  }

  void expect_output() const {
    output_.expect([&](std::uint64_t id) { return code_.output(static_cast<cl_uint>(id) + nonce_.value); });
  }

  [[nodiscard]] const cl::Context& context() const { return device().context(); }

  Code code_;
  std::string source_;
  Nonce nonce_;
};

class Cold : public Build {
 protected:
  using Build::Build;

  void before_trial() override {
    Build::before_trial();
    nonce_ = Nonce();
  }
};

class ColdToFirstLaunch : public Cold {
 public:
  explicit ColdToFirstLaunch(Code code) : Cold(code) {}

 private:
  void wait() override { launch(); }
  void check() override { expect_output(); }
};

class FromBinary : public Build {
  void prepare() override {
    Build::prepare();
    binary_ = binary_of(Build::make_program());
  }
  cl::Program make_program() override { return build_binary(context(), binary_); }

  Binary binary_;
};

// Some drivers compile only now, so the program is new each time.
class GetBinary : public Cold {
  void before_trial() override {
    Cold::before_trial();
    program_ = Build::make_program();
  }

  void submit() override { binary_ = binary_of(program_); }
  cl::Program make_program() override { return build_binary(context(), binary_); }
  void check() override {
    Build::submit();
    Build::check();
  }

  cl::Program program_;
  Binary binary_;
};

class FromSpirv : public Build {
  void prepare() override {
    module_ = kernel_spirv(code_.file, info());
    nonce_.value = 1;  // build.cl's default
    Build::prepare();
  }
  cl::Program make_program() override { return build_spirv(context(), module_); }

  std::string_view module_;
};

// One of the two steps is timed, and the other happens around it.
class InTwoSteps : public Cold {
 protected:
  void prepare() override {
    if (info().handle.getInfo<CL_DEVICE_LINKER_AVAILABLE>() == CL_FALSE)
      throw Unsupported("the driver has no linker");
    Cold::prepare();
  }

  void compile() {
    object_ = cl::Program(context(), source_);
    object_.compile(nonce_.option().c_str());
  }

  cl::Program make_program() override { return cl::linkProgram({object_}); }

 private:
  cl::Program object_;
};

class Compile : public InTwoSteps {
  void submit() override { compile(); }
  void check() override {
    Build::submit();
    Build::check();
  }
};

class Link : public InTwoSteps {
  void before_trial() override {
    Cold::before_trial();
    compile();
  }
};

template <typename W>
Variant& add_build(Family& family, const char* name, const char* description) {
  return family.add<W>(name, description).ends(Ending::on_return);
}

void add_rows(Family& family) {
  add_build<Cold>(family, "source_cold",
                  "Build a one-line kernel that no cache has seen, up to a kernel object.")
      .spare();
  add_build<Build>(family, "source_cached", "Build a one-line kernel that the driver has built before.");
  add_build<FromBinary>(family, "binary", "Build a one-line kernel from the driver's binary.");
  add_build<FromSpirv>(family, "spirv",
                       "Build a one-line kernel from SPIR-V that the driver has built before.");
  family.add<ColdToFirstLaunch>(
      "first_launch", "A cold build and the first finished launch, since drivers compile lazily.", one_line);
  family
      .add<ColdToFirstLaunch>(
          "large_first_launch",
          "A cold build and the first finished launch of a sorting network of 672 unrolled exchanges.", large)
      .spare();
  add_build<Compile>(family, "compile", "clCompileProgram alone, cold, on a one-line kernel.").spare();
  add_build<Link>(family, "link", "clLinkProgram on a one-line kernel just compiled, up to a kernel object.");
  family.add<GetBinary>("get_binary", "Ask for the binary of a one-line kernel that was just built, cold.")
      .ends(Ending::on_return)
      .spare();
}

const Registration registration("build", 1, {one_line.file, large.file}, add_rows);

}  // namespace
}  // namespace clgauge::build
