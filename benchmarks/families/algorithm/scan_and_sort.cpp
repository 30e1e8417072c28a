// A prefix sum, and the radix sort that is built on it.
#include "families/algorithm/keys.hpp"
#include "families/algorithm/variants.hpp"

namespace clgauge::algorithm {
namespace {

class Scanning : public Algorithm {
 protected:
  // The values of one level, and their exclusive sums. Each further level has the totals of the last one's
  // blocks, until one block holds them all.
  struct Level {
    Array<cl_uint> values, sums;
  };

  static constexpr unsigned item_keys = 16;

  [[nodiscard]] std::uint64_t block() const { return group().items() * item_keys; }

  [[nodiscard]] Code code() const override {
    return {{"algorithm_scan.cl"},
            {"scan_totals", "scan_blocks"},
            fmt::format("-DITEM_QUADS={}", item_keys / 4),
            (group().items() + 2 * group().down) * sizeof(cl_uint)};
  }

  void set_up_scan(const Array<cl_uint>& values) {
    levels_ = {{values, output<cl_uint>(values.size())}};
    for (std::uint64_t count = values.size(); count > block();) {
      count = divide_up(count, block());
      levels_.push_back({output<cl_uint>(count), output<cl_uint>(count)});
    }
  }

  void add_scan(std::vector<Launch>& launches, std::size_t level = 0) const {
    const auto& [values, sums] = levels_[level];
    const auto count = static_cast<cl_uint>(values.size());
    const std::uint64_t blocks = divide_up(count, block());
    if (blocks > 1) {
      launches.push_back(in_groups(blocks, "scan_totals", levels_[level + 1].values, values, count));
      add_scan(launches, level + 1);
    }
    const Array<cl_uint>& offsets = blocks > 1 ? levels_[level + 1].sums : values;
    launches.push_back(in_groups(blocks, "scan_blocks", sums, values, offsets, count));
  }

  [[nodiscard]] const Level& scanned() const { return levels_.front(); }

 private:
  std::vector<Level> levels_;
};

class Scan : public Scanning {
 protected:
  void set_up() override {
    const std::uint64_t count = part_of(size(), 1 << 14);
    declare(ScanProblem(count).work());
    set_up_scan(input<cl_uint>(count, ScanProblem::input()));
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    std::vector<Launch> launches;
    add_scan(launches);
    return launches;
  }

  void verify() const override { scanned().sums.expect(ScanProblem::answer()); }
};

class Sort : public Scanning {
 protected:
  [[nodiscard]] Code code() const override {
    Code code = Scanning::code();
    code.files.push_back("algorithm_sort.cl");
    code.kernels.insert(code.kernels.end(), {"sort_count", "sort_scatter"});
    code.local_bytes += (block() + 8 * group().items() + 2 * digits) * sizeof(cl_uint);
    return code;
  }

  void set_up() override {
    count_ = part_of(size(), 1 << 14);
    problem_ = SortProblem(count_);
    declare(problem_.work());
    keys_ = input<cl_uint>(count_, problem_.input());
    between_ = output<cl_uint>(count_);
    sorted_ = output<cl_uint>(count_);
    set_up_scan(output<cl_uint>(digits * blocks()));
  }

  [[nodiscard]] std::vector<Launch> launches() const override {
    std::vector<Launch> launches;
    const Array<cl_uint>* from = &keys_;
    for (cl_uint shift = 0; shift < 32; shift += digit_bits) {
      const Array<cl_uint>* to = from == &between_ ? &sorted_ : &between_;
      launches.push_back(in_groups(blocks(), "sort_count", scanned().values, *from, count_, shift));
      add_scan(launches);
      launches.push_back(in_groups(blocks(), "sort_scatter", *to, *from, scanned().sums, count_, shift));
      from = to;
    }
    return launches;
  }

  void verify() const override { sorted_.expect(problem_.answer()); }

 private:
  static constexpr unsigned digit_bits = 4, digits = 1 << digit_bits;

  [[nodiscard]] std::uint64_t blocks() const { return divide_up(count_, block()); }

  SortProblem problem_;
  cl_uint count_ = 0;
  Array<cl_uint> keys_, between_, sorted_;
};

}  // namespace

void add_scan_and_sort(Family& family) {
  add_algorithm<Scan>(
      family, {"scan", "The exclusive prefix sum of n 32-bit integers.", 1 << 24, 1 << 22, {1 << 24}});
  add_algorithm<Sort>(family, {"sort",
                               "A radix sort of n 32-bit keys, in eight passes through local memory.",
                               1 << 24,
                               1 << 19,
                               {1 << 24}});
}

}  // namespace clgauge::algorithm
