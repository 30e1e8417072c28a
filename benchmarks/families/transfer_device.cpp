// The driver's own commands on data that stays on the device.
#include "families/transfer.hpp"

namespace clgauge::transfer {
namespace {

class DeviceCopy : public Workload {
  void prepare() override {
    allow_smaller_n();
    declare({.bytes = 2 * n() * sizeof(cl_uint), .working_set = 2 * n() * sizeof(cl_uint)});
    source_ = array_of<cl_uint>(n(), word_at);
    target_ = Array<cl_uint>(device(), n());
  }

  void submit() override {
    queue().enqueueCopyBuffer(source_.buffer(), target_.buffer(), 0, 0, source_.bytes(), nullptr, event());
  }
  void poison() override { target_.poison(); }
  void check() override { target_.expect(word_at); }

  Array<cl_uint> source_, target_;
};

class Fill : public Workload {
 protected:
  void prepare() override {
    allow_smaller_n();
    declare({.bytes = n() * sizeof(cl_uint), .working_set = n() * sizeof(cl_uint)});
    array_ = Array<cl_uint>(device(), n());
  }

  // A new pattern each time, so that no earlier fill can pass for this one.
  void before_trial() override { pattern_ = word_at(++trial_); }
  void submit() override {
    queue().enqueueFillBuffer(array_.buffer(), pattern_, 0, array_.bytes(), nullptr, event());
  }
  void poison() override { array_.poison(); }
  void check() override {
    array_.expect([&](std::uint64_t) { return pattern_; });
  }

  Array<cl_uint> array_;

 private:
  std::uint64_t trial_ = 0;
  cl_uint pattern_ = 0;
};

// Drivers allocate lazily, so a buffer exists only once it has been written.
class Create : public Fill {
  void before_trial() override {
    Fill::before_trial();
    array_ = {};
  }

  void submit() override {
    array_ = Array<cl_uint>(device(), n());
    Fill::submit();
  }
};

void add_device_rows(Family& family) {
  const Values sizes = {1, 1 << 18, family.uncached_size()};
  over_sizes(
      family.add<DeviceCopy>("copy", "clEnqueueCopyBuffer; the rate has the bytes read and those written."),
      sizes)
      .on_device_clock()
      .limited_by("memory")
      .spare("n:262144$");
  // A device may compress a pattern, so a fill's rate must not pass for the peak of its memory.
  over_sizes(family.add<Fill>("fill", "clEnqueueFillBuffer with a 4-byte pattern."), sizes)
      .on_device_clock()
      .spare("n:(1|262144)$");
  over_sizes(family.add<Create>("create", "Create a buffer, fill it for the first time, and finish."))
      .spare("n:(1|33554432)$");
}

const Registration device_rows("transfer", 0, {}, add_device_rows);

}  // namespace
}  // namespace clgauge::transfer
