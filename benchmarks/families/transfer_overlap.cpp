// Transfers that may run beside other work.
#include "families/transfer.hpp"

namespace clgauge::transfer {
namespace {

// A write from pinned memory and a kernel that have no data in common.
class WriteAndKernel : public Transfer {
 public:
  explicit WriteAndKernel(bool overlapped) : overlapped_(overlapped) {}

 private:
  static constexpr cl_uint factor = 1664525;

  // So that the kernel takes roughly as long as the write.
  [[nodiscard]] cl_uint rounds() const { return info().by_shape(1024U, 1U); }

  void prepare() override {
    allow_smaller_n(1 << 12);
    array_ = device_words(n());
    host_ = host_words(Memory::pinned, n());
    generate(host_, word_at);
    churned_ = device_words(n());
    launch_ = {with_arguments(device().kernel("transfer.cl", "churn"), churned_, rounds(), factor), n()};
    second_queue_ = overlapped_ ? device().extra_queue() : queue();
  }

  void submit() override {
    enqueue(launch_);
    queue().flush();
    second_queue_.enqueueWriteBuffer(array_.buffer(), CL_FALSE, 0, array_.bytes(), host_.data());
    finish(second_queue_);
  }

  void poison() override {
    array_.poison();
    churned_.poison();
  }

  void check() override {
    cl_uint slope = 1;
    cl_uint offset = 0;
    for (cl_uint round = 0; round < rounds(); ++round) {
      slope *= factor;
      offset = offset * factor + 1;
    }
    churned_.expect([&](std::uint64_t i) { return (static_cast<cl_uint>(i) * slope + offset) >> 1; });
    array_.expect(word_at);
  }

  bool overlapped_;
  Array<cl_uint> array_, churned_;
  std::span<cl_uint> host_;
  Launch launch_;
  cl::CommandQueue second_queue_;
};

class BothWays : public Transfer {
  static constexpr auto read_word_at = [](std::uint64_t index) { return word_at(~index); };

  // The one other queue that the device has anyway. Profiling costs a long transfer nothing.
  [[nodiscard]] const cl::CommandQueue& reading_queue() const { return device().queue(Clock::device); }

  void prepare() override {
    allow_smaller_n();
    written_ = device_words(n());
    read_ = device_words(n());
    source_ = host_words(Memory::pinned, n());
    target_ = host_words(Memory::pinned, n());
    declare_transfer(2 * n());
    generate(source_, word_at);
    read_.generate(read_word_at);
  }

  void submit() override {
    queue().enqueueWriteBuffer(written_.buffer(), CL_FALSE, 0, written_.bytes(), source_.data());
    queue().flush();
    // It blocks, since on NVIDIA a marker behind it often outlasts clFinish, though the data is there.
    reading_queue().enqueueReadBuffer(read_.buffer(), CL_TRUE, 0, read_.bytes(), target_.data());
  }

  void poison() override {
    written_.poison();
    poison_values(target_);
  }

  void check() override {
    written_.expect(word_at);
    expect(target_, read_word_at);
  }

  Array<cl_uint> written_, read_;
  std::span<cl_uint> source_, target_;
};

void add_overlap_rows(Family& family) {
  family.add<WriteAndKernel>("no_overlap", "A kernel and an unrelated write, on one queue.", false)
      .over("n", {1 << 23})
      .spare();
  family
      .add<WriteAndKernel>(
          "overlap", "A kernel and an unrelated write, on two queues that the device may overlap.", true)
      .over("n", {1 << 23});
  over_sizes(
      family.add<BothWays>("both_ways", "A write and a read of n pinned words each, at once on two queues."),
      {1 << 22});
}

const Registration overlap_rows("transfer", 0, {"transfer.cl"}, add_overlap_rows);

}  // namespace
}  // namespace clgauge::transfer
