// What a program pays on the way to a launch: the platform, a context, a queue, its program.
#include "families/launch.hpp"
#include "opencl/drivers.hpp"
#include "opencl/programs.hpp"

namespace clgauge::launch {
namespace {

// Checks that what a trial made can run a kernel.
class Setup : public Workload {
 protected:
  void prepare() override { source_ = kernel_source("launch.cl"); }
  void poison() override { poison_values<cl_uint>(marks_); }

  void prove(const cl::CommandQueue& queue, const cl::Kernel& mark) {
    const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_COPY_HOST_PTR, sizeof(marks_),
                            marks_.data());
    over_4x4(with_arguments(mark, buffer)).enqueue(queue);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof(marks_), marks_.data());
    expect(std::span<cl_uint>(marks_), marked);
  }

  [[nodiscard]] cl::Kernel shared_kernel() const { return device().kernel("launch.cl", "mark"); }

  std::string source_;

 private:
  std::array<cl_uint, work_items> marks_{};
};

class Rebuild : public Setup {
 public:
  explicit Rebuild(bool from_binary) : from_binary_(from_binary) {}

 private:
  void prepare() override {
    Setup::prepare();
    if (from_binary_) binary_ = binary_of(build_source(device().context(), source_));
  }

  void before_trial() override { program_ = cl::Program(); }

  void submit() override {
    program_ =
        from_binary_ ? build_binary(device().context(), binary_) : build_source(device().context(), source_);
    enqueue(over_4x4(cl::Kernel(program_, "empty")));
  }

  void check() override { prove(queue(), {program_, "mark"}); }

  bool from_binary_;
  Binary binary_;
  cl::Program program_;
};

class CreateKernel : public Setup {
  void prepare() override { program_ = shared_kernel().getInfo<CL_KERNEL_PROGRAM>(); }
  void before_trial() override { kernel_ = cl::Kernel(); }
  void submit() override { kernel_ = cl::Kernel(program_, "mark"); }
  void check() override { prove(queue(), kernel_); }

  cl::Program program_;
  cl::Kernel kernel_;
};

class CreateQueue : public Setup {
  void before_trial() override { queue_ = cl::CommandQueue(); }
  void submit() override { queue_ = device().extra_queue(); }
  void check() override { prove(queue_, shared_kernel()); }

  cl::CommandQueue queue_;
};

class CreateContext : public Setup {
  void before_trial() override { context_ = cl::Context(); }
  void submit() override { context_ = cl::Context(info().handle); }
  void check() override {
    prove(cl::CommandQueue(context_, info().handle), {build_source(context_, source_), "mark"});
  }

  cl::Context context_;
};

class FirstQuery : public Setup {
  void submit() override { set_own_time(platforms().first_query_ns); }
  void check() override { prove(queue(), shared_kernel()); }
};

void add_setup_rows(Family& family) {
  family
      .add<Rebuild>("rebuild_source", "Build the same source again, create its kernel, launch and finish.",
                    false)
      .spare();
  family
      .add<Rebuild>("rebuild_binary",
                    "Build the driver's binary again, create its kernel, launch and finish.", true)
      .spare();
  family.add<CreateKernel>("create_kernel", "Create a kernel object from a built program.")
      .ends(Ending::before_wait);
  family.add<CreateQueue>("create_queue", "Create a command queue.").ends(Ending::on_return);
  family.add<CreateContext>("create_context", "Create a context, beside one that exists.")
      .ends(Ending::on_return);
  family
      .add<FirstQuery>("first_query",
                       "The process's first platform query, which loads every driver; one trial.")
      .once();
}

const Registration setup_rows("launch", 0, {}, add_setup_rows);

}  // namespace
}  // namespace clgauge::launch
