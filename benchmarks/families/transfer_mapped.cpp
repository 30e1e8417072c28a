// Data that moves when a buffer is mapped and unmapped.
#include "families/transfer.hpp"
#include "measure/statistics.hpp"
#include "support/stopwatch.hpp"

namespace clgauge::transfer {
namespace {

constexpr cl_mem_flags mappable = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;

// ROCm keeps such a buffer in the host's memory, and NVIDIA in the device's. No query tells which, but only
// where data moves does a large buffer take longer to map than a small one.
bool mapping_moves_data(const Device& device) {
  const Array<cl_uchar> large(device, std::min<std::uint64_t>(16 << 20, device.info().max_allocation_bytes),
                              mappable);
  const Array<cl_uchar> little(device, sizeof(cl_uint), mappable);
  const auto map_ns = [&](const RawArray& array) {
    // The device writes both first, so that each map finds the driver's threads in the same state.
    little.poison();
    large.poison();
    const Stopwatch mapping;
    void* mapped = device.queue().enqueueMapBuffer(array.buffer(), CL_TRUE, CL_MAP_READ, 0, array.bytes());
    const double nanoseconds = mapping.nanoseconds();
    device.queue().enqueueUnmapMemObject(array.buffer(), mapped);
    device.queue().finish();
    return nanoseconds;
  };
  std::vector<double> large_ns, little_ns;
  for (int tries = 0; tries < 9; ++tries) {
    large_ns.push_back(map_ns(large));
    little_ns.push_back(map_ns(little));
  }
  constexpr double bytes_per_ns_beyond_any_link = 1000;
  return std::ranges::min(large_ns) >
         2 * median(little_ns) + static_cast<double>(large.bytes()) / bytes_per_ns_beyond_any_link;
}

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
    allow_smaller_n();
    array_ = device_words(n(), mappable);
    host_ = host_words(Memory::pageable, n());
    // Where mapping moves nothing, a rate would be fiction.
    if (timed_ == Step::copy || (!info().shares_host_memory && mapping_moves_data(device())))
      declare_transfer(n());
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

  Array<cl_uint> array_;
  std::span<cl_uint> host_;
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
    source_ = device_words(n());
    source_.generate(word_at);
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

template <typename Direction>
Variant& add_step(Family& family, const char* name, const char* description, Step step, const Values& sizes) {
  return over_sizes(family.add<Direction>(name, description, step), sizes).ends(Ending::on_return);
}

void add_mapped_rows(Family& family) {
  add_step<ReadMapped>(family, "map", "Map for reading a buffer that the device has written.", Step::map,
                       {1, 1 << 25});
  add_step<WriteMapped>(family, "unmap", "Unmap a buffer that was mapped for writing, and finish.",
                        Step::unmap, {1, 1 << 25})
      .spare("n:1$");
  // On an H100's host, memcpy is a third slower at 128 MiB than from 256 MiB up.
  const Values copied = {family.device().by_shape(1U << 26, 1U << 25)};
  add_step<ReadMapped>(family, "read_mapped", "memcpy out of a mapped buffer.", Step::copy, copied).spare();
  add_step<WriteMapped>(family, "write_mapped", "memcpy into a mapped buffer.", Step::copy, copied).spare();
}

const Registration mapped_rows("transfer", 0, {}, add_mapped_rows);

}  // namespace
}  // namespace clgauge::transfer
