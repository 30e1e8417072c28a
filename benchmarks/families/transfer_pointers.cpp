// Transfers of memory that is named by a pointer, and not by a buffer.
#include "families/transfer_journey.hpp"
#include "opencl/svm.hpp"
#include "opencl/usm.hpp"

namespace clgauge::transfer {
namespace {

template <typename Words>
class Pointers : public Journey {
 public:
  using Journey::Journey;

 private:
  void prepare() override {
    allow_smaller_n();
    claim_device_words(2 * n());
    claim_host_words(n());  // for what a check reads
    const Words first(device(), n()), second(device(), n());
    const auto source = host_words(Memory::pinned, n()), target = host_words(Memory::pinned, n());
    generate(source, word_at);
    set_legs(n(), {into(first, source.data()),
                   into(second, first.data()),
                   {Words::copy_call, [=] { second.enqueue_copy(target.data(), second.data()); },
                    [=] { poison_values(target); }, [=] { expect(target, word_at); }}});
  }

  static Leg into(const Words& words, const cl_uint* source) {
    const auto check = [=] {
      const std::vector<cl_uint> found = words.read();
      expect(std::span(found), word_at);
    };
    return {Words::copy_call, [=] { words.enqueue_copy(words.data(), source); }, [=] { words.poison(); },
            check};
  }
};

template <typename Words>
void add_pointers(Family& family, const std::string& kind, const char* memory) {
  const auto row = [&](const char* verb, const char* way) {
    return LegRow{verb + kind,
                  fmt::format("{} of n words {} {}, and a finish.", Words::copy_call, way, memory)};
  };
  add_journey<Pointers<Words>>(
      family,
      {row("write_", "from pinned memory to"), row("copy_", "within"), row("read_", "to pinned memory from")},
      "write_" + kind);
}

void add_pointer_rows(Family& family) {
  add_pointers<SvmWords>(family, "svm", "shared virtual memory");
  add_pointers<UsmWords>(family, "usm", "the device's unified shared memory");
}

const Registration pointer_rows("transfer", 0, {}, add_pointer_rows);

}  // namespace
}  // namespace clgauge::transfer
