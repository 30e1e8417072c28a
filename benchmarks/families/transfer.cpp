// Data between the host and the device.
#include "families/transfer.hpp"

#include <boost/align/aligned_allocator.hpp>

namespace clgauge::transfer {
namespace {

enum class Memory { pageable, pinned };

// n words on each side.
class Transfer : public Workload {
 protected:
  void allocate(Memory memory, cl_mem_flags flags = CL_MEM_READ_WRITE) {
    const std::uint64_t bytes = n() * sizeof(cl_uint);
    claim_device_memory(bytes);
    array_ = Array<cl_uint>(device(), n(), flags);
    claim_host_memory(bytes * (info().shares_host_memory ? 2 : 1));
    if (memory == Memory::pinned) {
      host_ = {pinned_.emplace(device().queue(), bytes).as<cl_uint>(), n()};
    } else {
      pageable_.resize(n());
      host_ = pageable_;
    }
  }

  // Where the device shares the host's memory, a transfer is a copy that the cache may hold.
  void declare_copy() {
    declare({.bytes = array_.bytes(), .working_set = info().shares_host_memory ? 2 * array_.bytes() : 0});
  }

  Array<cl_uint> array_;
  std::span<cl_uint> host_;

 private:
  std::vector<cl_uint, boost::alignment::aligned_allocator<cl_uint, 4096>> pageable_;
  std::optional<PinnedMemory> pinned_;
};

class Copy : public Transfer {
 public:
  Copy(Memory memory, cl_bool blocking) : memory_(memory), blocking_(blocking) {}

 protected:
  void prepare() override {
    allocate(memory_);
    declare_copy();
  }

  Memory memory_;
  cl_bool blocking_;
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

// Every trial maps a buffer, copies through the mapping and unmaps it. One of those steps is timed, and an
// untimed copy happens only for a check.
enum class Step { map, copy, unmap };

class ThroughMapping : public Transfer {
 public:
  explicit ThroughMapping(Step timed) : timed_(timed) {}

 protected:
  virtual void map() = 0;
  virtual void copy() = 0;

  void prepare() override {
    allocate(Memory::pageable, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
    // Where the device shares the host's memory, mapping moves nothing, and a rate would be fiction.
    if (timed_ == Step::copy || !info().shares_host_memory) declare_copy();
  }

  void before_trial() override {
    if (timed_ > Step::map) map();
    if (timed_ > Step::copy && trial().is_checked) copy();
  }

  void submit() override { timed_ == Step::map ? map() : timed_ == Step::copy ? copy() : unmap(); }

  void after_trial() override {
    if (timed_ < Step::copy && trial().is_checked) copy();
    if (timed_ < Step::unmap) unmap();
  }

  void map_for(cl_map_flags flags) {
    mapped_ =
        static_cast<cl_uint*>(queue().enqueueMapBuffer(array_.buffer(), CL_TRUE, flags, 0, array_.bytes()));
  }

  cl_uint* mapped_ = nullptr;

 private:
  void unmap() {
    queue().enqueueUnmapMemObject(array_.buffer(), mapped_);
    finish(queue());
  }

  Step timed_;
};

class ReadMapped : public ThroughMapping {
  using ThroughMapping::ThroughMapping;

  void prepare() override {
    ThroughMapping::prepare();
    source_ = array_of<cl_uint>(n(), word_at);
  }

  // The device writes the buffer first, or a driver could reuse the host's copy from the last mapping.
  void before_trial() override {
    if (trial().is_checked || !info().shares_host_memory) {
      queue().enqueueCopyBuffer(source_.buffer(), array_.buffer(), 0, 0, array_.bytes());
      queue().finish();
    }
    ThroughMapping::before_trial();
  }

  void map() override { map_for(CL_MAP_READ); }
  void copy() override { std::memcpy(host_.data(), mapped_, host_.size_bytes()); }

  // In the mapping too, which may be the same memory each time.
  void poison() override {
    map_for(CL_MAP_WRITE_INVALIDATE_REGION);
    poison_values(std::span(mapped_, n()));
    queue().enqueueUnmapMemObject(array_.buffer(), mapped_);
    poison_values(host_);
  }

  void check() override { expect(host_, word_at); }

  Array<cl_uint> source_;
};

class WriteMapped : public ThroughMapping {
  using ThroughMapping::ThroughMapping;

  void prepare() override {
    ThroughMapping::prepare();
    generate(host_, word_at);
  }

  void map() override { map_for(CL_MAP_WRITE_INVALIDATE_REGION); }
  void copy() override { std::memcpy(mapped_, host_.data(), host_.size_bytes()); }
  void poison() override { array_.poison(); }
  void check() override { array_.expect(word_at); }
};

// A write from pinned memory and a kernel that have no data in common.
class WriteAndKernel : public Transfer {
 public:
  explicit WriteAndKernel(bool overlapped) : overlapped_(overlapped) {}

 private:
  static constexpr cl_uint factor = 1664525;

  // So that the kernel takes roughly as long as the write.
  [[nodiscard]] cl_uint rounds() const { return info().by_shape(1024U, 1U); }

  void prepare() override {
    claim_device_memory(2 * n() * sizeof(cl_uint));
    allocate(Memory::pinned);
    generate(host_, word_at);
    churned_ = Array<cl_uint>(device(), n());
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
  Array<cl_uint> churned_;
  Launch launch_;
  cl::CommandQueue second_queue_;
};

template <typename Direction>
void add_copies(Family& family, const char* name, const char* call, Ending if_blocking) {
  for (const auto& [memory, kind] :
       {std::pair(Memory::pageable, "pageable"), std::pair(Memory::pinned, "pinned")}) {
    over_sizes(family
                   .add<Direction>(fmt::format("{}_{}", name, kind),
                                   fmt::format("A blocking {} with {} host memory.", call, kind), memory,
                                   CL_TRUE)
                   .ends(if_blocking));
    over_sizes(
        family.add<Direction>(fmt::format("{}_{}_async", name, kind),
                              fmt::format("A non-blocking {} with {} host memory, and a finish.", call, kind),
                              memory, CL_FALSE),
        {1, 1 << 25});
  }
}

template <typename Direction>
void add_step(Family& family, const char* name, const char* description, Step step, const Values& sizes) {
  over_sizes(family.add<Direction>(name, description, step), sizes).ends(Ending::on_return);
}

void add_rows(Family& family) {
  add_copies<Write>(family, "write", "clEnqueueWriteBuffer", Ending::after_wait);
  add_copies<Read>(family, "read", "clEnqueueReadBuffer", Ending::on_return);
  family
      .add<EnqueueWrite>("enqueue_write",
                         "The call that enqueues a write of 4 pinned bytes on an idle queue, alone.")
      .ends(Ending::before_wait);
  add_step<ReadMapped>(family, "map", "Map for reading a buffer that the device has written.", Step::map,
                       {1, 1 << 25});
  add_step<WriteMapped>(family, "unmap", "Unmap a buffer that was mapped for writing, and finish.",
                        Step::unmap, {1, 1 << 25});
  // On an H100's host, memcpy is a third slower at 128 MiB than from 256 MiB up.
  const Values copied = {family.device().by_shape(1U << 26, 1U << 25)};
  add_step<ReadMapped>(family, "read_mapped", "memcpy out of a mapped buffer.", Step::copy, copied);
  add_step<WriteMapped>(family, "write_mapped", "memcpy into a mapped buffer.", Step::copy, copied);
  family.add<WriteAndKernel>("no_overlap", "A kernel and an unrelated write, on one queue.", false)
      .over("n", {1 << 23});
  family
      .add<WriteAndKernel>(
          "overlap", "A kernel and an unrelated write, on two queues that the device may overlap.", true)
      .over("n", {1 << 23});
}

const Registration registration("transfer", 1, {"transfer.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::transfer
