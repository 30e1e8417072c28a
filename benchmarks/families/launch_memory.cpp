// Launches on memory that is no plain buffer.
#include "families/launch.hpp"
#include "opencl/svm.hpp"
#include "opencl/usm.hpp"

namespace clgauge::launch {
namespace {

template <typename Words>
class ThroughPointer : public Workload {
  void prepare() override {
    marks_.emplace(device(), work_items);
    launch_ = over_4x4(device().kernel("launch.cl", "mark"));
    marks_->pass_to(launch_.kernel, 0);
  }

  void submit() override { enqueue(launch_); }
  void poison() override { marks_->poison(); }
  void check() override {
    const std::vector<cl_uint> marks = marks_->read();
    expect(std::span(marks), marked);
  }

  std::optional<Words> marks_;
  Launch launch_;
};

// The kernel must see what was written to the parent, and the parent what the kernel wrote, and no more.
class SubBuffer : public KernelWorkload<cl_uint> {
  static constexpr std::size_t places = 4;

  void prepare() override {
    const std::size_t alignment_words = info().handle.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 32;
    spacing_ = std::max(alignment_words, work_items);
    output_ = Array<cl_uint>(device(), (places + 2) * spacing_);
    output_.poison();
    launch_ = over_4x4(device().kernel("launch.cl", "tally"));
  }

  void before_trial() override {
    part_ = cl::Buffer();
    first_ = (first_ / spacing_ % places + 1) * spacing_;
  }

  void submit() override {
    const cl_buffer_region region = {first_ * sizeof(cl_uint), work_items * sizeof(cl_uint)};
    part_ = cl::Buffer(output_.buffer())
                .createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    with_arguments(launch_.kernel, part_);
    enqueue(launch_);
  }

  // The tally starts from poison, which is -1.
  void check() override {
    output_.expect([&](std::uint64_t i) { return i >= first_ && i < first_ + work_items ? 0 : -1; });
  }

  std::size_t spacing_ = 0, first_ = 0;
  cl::Buffer part_;
};

void add_memory_rows(Family& family) {
  family.add<ThroughPointer<SvmWords>>(
      "svm", "Launch a kernel that writes 64 bytes of shared virtual memory, and finish.");
  family.add<ThroughPointer<UsmWords>>(
      "usm", "Launch a kernel that writes 64 bytes of unified shared memory, and finish.");
  family.add<SubBuffer>("sub_buffer", "Create a sub-buffer, launch a kernel on it, and finish.");
}

const Registration memory_rows("launch", 0, {}, add_memory_rows);

}  // namespace
}  // namespace clgauge::launch
