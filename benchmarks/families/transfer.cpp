// Plain reads and writes between the host and a buffer.
#include "families/transfer.hpp"

namespace clgauge::transfer {
namespace {

class Copy : public Transfer {
 public:
  Copy(Memory memory, cl_bool blocking) : memory_(memory), blocking_(blocking) {}

 protected:
  void prepare() override {
    allow_smaller_n();
    array_ = device_words(n());
    host_ = host_words(memory_, n());
    declare_transfer(n());
  }

  Memory memory_;
  cl_bool blocking_;
  Array<cl_uint> array_;
  std::span<cl_uint> host_;
};

class Write : public Copy {
  using Copy::Copy;

  void prepare() override {
    Copy::prepare();
    generate(host_, word_at);
  }

  // Even a blocking write may return before the data is on the device, so a trial ends with a finish.
  void submit() override {
    queue().enqueueWriteBuffer(array_.buffer(), blocking_, 0, array_.bytes(), host_.data());
  }
  void poison() override { array_.poison(); }
  void check() override { array_.expect(word_at); }
};

// The call alone, so its size is fixed and it has no rate.
class EnqueueWrite : public KernelWorkload<cl_uint> {
  void prepare() override {
    output_ = Array<cl_uint>(device(), 1);
    *word_.emplace(device().queue(), sizeof(cl_uint)).as<cl_uint>() = word_at(0);
  }

  void submit() override {
    queue().enqueueWriteBuffer(output_.buffer(), CL_FALSE, 0, sizeof(cl_uint), word_->as<cl_uint>());
  }
  void check() override { output_.expect(word_at); }

  std::optional<PinnedMemory> word_;
};

class Read : public Copy {
  using Copy::Copy;

  void prepare() override {
    Copy::prepare();
    array_.generate(word_at);
  }

  void submit() override {
    queue().enqueueReadBuffer(array_.buffer(), blocking_, 0, array_.bytes(), host_.data());
  }
  void poison() override { poison_values(host_); }
  void check() override { expect(host_, word_at); }
};

template <typename Direction>
void add_copies(Family& family, const char* name, const char* call, Ending if_blocking) {
  for (const auto& [memory, kind] :
       {std::pair(Memory::pageable, "pageable"), std::pair(Memory::pinned, "pinned")}) {
    Variant& blocking =
        family.add<Direction>(fmt::format("{}_{}", name, kind),
                              fmt::format("A blocking {} with {} host memory.", call, kind), memory, CL_TRUE);
    over_sizes(blocking, {1, 1 << 12, 1 << 18, 1 << 25}).ends(if_blocking);
    // A large pageable transfer is mostly the host's memcpy, whose speed wanders.
    if (memory == Memory::pageable) blocking.spare("n:(4096|33554432)$");

    // both_ways and overlap go through such calls by default.
    Variant& async = family.add<Direction>(
        fmt::format("{}_{}_async", name, kind),
        fmt::format("A non-blocking {} with {} host memory, and a finish.", call, kind), memory, CL_FALSE);
    over_sizes(async, {1, 1 << 25}).spare();
  }
}

void add_rows(Family& family) {
  add_copies<Write>(family, "write", "clEnqueueWriteBuffer", Ending::after_wait);
  add_copies<Read>(family, "read", "clEnqueueReadBuffer", Ending::on_return);
  family
      .add<EnqueueWrite>("enqueue_write",
                         "The call that enqueues a write of 4 pinned bytes on an idle queue, alone.")
      .ends(Ending::before_wait);
}

const Registration registration("transfer", 2, {}, add_rows);

}  // namespace
}  // namespace clgauge::transfer
