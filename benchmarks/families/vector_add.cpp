// The simplest streaming kernel.
#include "families/vector_add.hpp"

#include <algorithm>

#include "opencl/boost_compute.hpp"
#include "opencl/programs.hpp"

namespace clgauge::vector_add {
namespace {

class OnDevice : public KernelWorkload<int> {
 protected:
  void allocate(const Work& work, std::uint64_t size) {
    declare(work);
    a_ = array_of<int>(size, a_at);
    b_ = array_of<int>(size, b_at);
    output_ = Array<int>(device(), size);
  }

  void check() override { output_.expect(c_at); }

  Array<int> a_, b_;
};

class SingleItemGroups : public OnDevice {
  void prepare() override {
    if (n() >= std::uint64_t{1} << 31) throw Unsupported("few devices take 2^31 work-groups");
    allow_smaller_n(1 << 10);
    Work work = work_of(n());
    work.is_slow = true;
    allocate(work, n());
    launch_ = {with_arguments(device().kernel("vector_add.cl", "add_one_element"), a_, b_, output_), n(), 1};
  }
};

class Tuned : public OnDevice {
 protected:
  virtual cl::Kernel kernel() {
    return shaped_kernel("vector_add.cl", "add", device().natural_width(), store_option());
  }

  void prepare() override {
    allow_smaller_n();
    allocate(work_of(n()), n());
    const cl::Kernel add = kernel();
    launch_ = Tiles(device(), add, n(), device().natural_width(), 1).launch(add, a_, b_, output_);
  }
};

class FromSpirv : public Tuned {
  void prepare() override {
    module_ = kernel_spirv("vector_add.cl", info());
    Tuned::prepare();
  }
  cl::Kernel kernel() override { return {build_spirv(device().context(), module_), "add"}; }

  std::string_view module_;
};

class WithTransfers : public Tuned {
  void prepare() override {
    Tuned::prepare();
    claim_host_memory(work().bytes * (info().shares_host_memory ? 2 : 1));
    host_a_ = generated<int>(n(), a_at);
    host_b_ = generated<int>(n(), b_at);
    host_c_.resize(n());
  }

  void submit() override {
    queue().enqueueWriteBuffer(a_.buffer(), CL_FALSE, 0, a_.bytes(), host_a_.data());
    queue().enqueueWriteBuffer(b_.buffer(), CL_FALSE, 0, b_.bytes(), host_b_.data());
    enqueue(launch_);
    queue().enqueueReadBuffer(output_.buffer(), CL_FALSE, 0, output_.bytes(), host_c_.data());
  }

  void poison() override {
    for (const auto* array : {&a_, &b_, &output_}) array->poison();
    poison_values<int>(host_c_);
  }

  void check() override { expect(std::span(host_c_), c_at); }

  std::vector<int> host_a_, host_b_, host_c_;
};

class Boost : public OnDevice {
  void prepare() override {
    allow_smaller_n();
    // Its work sizes pass through a float, which loses elements of a large array unless the size divides
    // evenly.
    const std::uint64_t granule = 128 * (info().type == "cpu" ? info().compute_units : 1);
    const std::uint64_t padded = n() > 1 << 22 ? divide_up(n(), granule) * granule : n();
    if (padded >= std::uint64_t{1} << 31) throw Unsupported("Boost.Compute's indices have 32 bits");
    allocate(work_of(n()), padded);
    for (const auto* array : {&a_, &b_, &output_}) buffers_.emplace_back(array->buffer()());
    queue_.emplace(queue());
  }

  void submit() override {
    const auto begin = [&](std::size_t which) {
      return boost::compute::make_buffer_iterator<int>(buffers_[which]);
    };
    boost::compute::transform(begin(0), begin(0) + static_cast<std::ptrdiff_t>(a_.size()), begin(1), begin(2),
                              boost::compute::plus<int>(), *queue_);
  }

  std::vector<boost::compute::buffer> buffers_;
  std::optional<BoostQueue> queue_;
};

class OnHost : public Workload {
  void prepare() override {
    declare(work_of(n()));
    a_ = generated<int>(n(), a_at);
    b_ = generated<int>(n(), b_at);
    c_.resize(n());
  }

  void submit() override { std::transform(a_.begin(), a_.end(), b_.begin(), c_.begin(), std::plus()); }
  void poison() override { poison_values<int>(c_); }
  void check() override { expect(std::span(c_), c_at); }

  std::vector<int> a_, b_, c_;
};

void add_rows(Family& family) {
  const Values few_sizes = {1 << 10, 1 << 20, 1 << 24};
  // At the largest size, memory/add does the same.
  const std::string all_but_two_sizes = "n:(?!1024$|16777216$)";
  family
      .add<SingleItemGroups>("single_item_groups", "c = a + b over n ints, in work-groups of one work-item.")
      .over("n", {100, 1 << 16, 1 << 20}, {1 << 24})
      .spare("n:(100|1048576)$");
  family.add<Boost>("boost", "c = a + b over n ints, by Boost.Compute's transform.")
      .over("n", family.sizes(), family.all_sizes())
      .limited_by("memory")
      .spare(all_but_two_sizes);
  family.add<Tuned>("tuned", "c = a + b over n ints, in vectors and in the shape that suits the device.")
      .on_both_clocks()
      .over("n", family.sizes(), family.all_sizes())
      .limited_by("memory")
      .spare("/device/|" + all_but_two_sizes);
  family.add<FromSpirv>("spirv", "c = a + b by the tuned kernel, loaded from SPIR-V.")
      .over("n", {1 << 10, 1 << 24}, family.all_sizes())
      .limited_by("memory")
      .spare("n:1024$");
  family.add<WithTransfers>("with_transfers", "Write a and b from pageable memory, add, and read c back.")
      .over("n", few_sizes, family.all_sizes())
      .spare();
  family.add<OnHost>("host", "c = a + b by std::transform, on one core of the host.")
      .over("n", few_sizes, family.all_sizes())
      .spare("n:1048576$");
}

const Registration registration("vector_add", 2, {"vector_add.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::vector_add
