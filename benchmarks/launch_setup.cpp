// What a program pays on the way to a launch: the platform, a context, a queue, its program.
#include "harness/drivers.hpp"
#include "harness/programs.hpp"
#include "launch.hpp"

namespace clgauge::launch {
namespace {

// Checks that what a trial made can run a kernel.
class Setup : public Workload {
 protected:
  void prepare() override {}
  void poison() override {}  // prove() starts from a new, poisoned buffer

  static void prove(const cl::CommandQueue& queue, const cl::Program& program) {
    std::array<cl_uint, work_items> marks{};
    poison_values<cl_uint>(marks);
    const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_COPY_HOST_PTR, sizeof(marks),
                            marks.data());
    over_4x4(with_arguments(cl::Kernel(program, "mark"), buffer)).enqueue(queue);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof(marks), marks.data());
    expect(std::span<cl_uint>(marks), marked);
  }

  [[nodiscard]] cl::Program shared_program() const {
    return device().kernel("launch.cl", "mark").getInfo<CL_KERNEL_PROGRAM>();
  }

  std::string source_ = kernel_source("launch.cl");
};

class Rebuild : public Setup {
 public:
  explicit Rebuild(bool from_binary) : from_binary_(from_binary) {}

 private:
  void prepare() override {
    if (from_binary_) binary_ = binary_of(build_source(device().context(), source_));
  }

  void before_trial() override { program_ = cl::Program(); }

  void submit() override {
    program_ =
        from_binary_ ? build_binary(device().context(), binary_) : build_source(device().context(), source_);
    enqueue(over_4x4(cl::Kernel(program_, "empty")));
  }

  void check() override { prove(queue(), program_); }

  bool from_binary_;
  Binary binary_;
  cl::Program program_;
};

class CreateQueue : public Setup {
  void before_trial() override { queue_ = cl::CommandQueue(); }
  void submit() override { queue_ = device().extra_queue(); }
  void wait() override {}
  void check() override { prove(queue_, shared_program()); }

  cl::CommandQueue queue_;
};

class CreateContext : public Setup {
  void before_trial() override { context_ = cl::Context(); }
  void submit() override { context_ = cl::Context(info().handle); }
  void wait() override {}
  void check() override { prove(cl::CommandQueue(context_, info().handle), build_source(context_, source_)); }

  cl::Context context_;
};

class FirstQuery : public Setup {
  void prepare() override { measure_once(); }
  void submit() override {}
  std::optional<double> own_time_ns() override { return platforms().first_query_ns; }
  void check() override { prove(queue(), shared_program()); }
};

void add_setup_rows(Family& family) {
  family.add<Rebuild>("rebuild_source", "Build the same source again, create its kernel, launch and finish.",
                      false);
  family.add<Rebuild>("rebuild_binary",
                      "Build the driver's binary again, create its kernel, launch and finish.", true);
  family.add<CreateQueue>("create_queue", "Create a command queue.");
  family.add<CreateContext>("create_context", "Create a context, beside one that exists.");
  family.add<FirstQuery>("first_query",
                         "The process's first platform query, which loads every driver; one trial.");
}

const Registration setup_rows("launch", 0, {}, add_setup_rows);

}  // namespace
}  // namespace clgauge::launch
