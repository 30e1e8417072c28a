// What the algorithms share: a work-group that fits the device, and the two ways to time each of them.
#pragma once

#include "families/algorithm/data.hpp"
#include "measure/workload.hpp"

namespace clgauge::algorithm {

// ACROSS and DOWN in the kernels.
struct Group {
  unsigned across = 1, down = 1;

  // As square as can be. `items` is a power of two.
  static Group of(std::size_t items);

  [[nodiscard]] unsigned items() const { return across * down; }
};

// An algorithm's program, for one size of group.
struct Code {
  std::vector<const char*> files;  // of kernels/, which follow algorithm.cl
  std::vector<const char*> kernels;
  std::string options{};
  std::uint64_t local_bytes = 0;  // known beforehand, since a build that needs too much may fail
  unsigned width = 1;
};

class Algorithm : public Workload {
 protected:
  [[nodiscard]] virtual Code code() const = 0;

  // Halved until the device can run the kernels. A CPU gets real groups too, as it does from real programs.
  [[nodiscard]] virtual unsigned best_group_items() const { return info().by_shape(256U, 64U); }

  // Declares the work and makes the data.
  virtual void set_up() = 0;

  // All of one submission, in order.
  [[nodiscard]] virtual std::vector<Launch> launches() const = 0;

  // Throws Failure unless all of the output is right.
  virtual void verify() const = 0;

  // n() and portion(), except in a row that times the build.
  [[nodiscard]] virtual std::uint64_t size() const { return n(); }
  virtual std::uint64_t part_of(std::uint64_t whole, std::uint64_t step) { return portion(whole, step); }

  void prepare() override;
  void submit() override;
  void poison() override;
  void check() override;

  // Makes the launches anew, from a program that no cache has seen.
  void build_cold();

  [[nodiscard]] const Group& group() const { return group_; }

  // A kernel in so many groups, which are lines of group().items().
  template <typename... Args>
  [[nodiscard]] Launch in_groups(std::uint64_t groups, const char* name, const Args&... args) const {
    return {kernel(name, args...), groups * group_.items(), group_.items()};
  }

  // The same, with a work-item for each of `items`, and some to spare in the last group.
  template <typename... Args>
  [[nodiscard]] Launch for_items(std::uint64_t items, const char* name, const Args&... args) const {
    return in_groups(divide_up(items, group_.items()), name, args...);
  }

  // The same in two dimensions.
  template <typename... Args>
  [[nodiscard]] Launch over_plane(std::uint64_t width, std::uint64_t height, const char* name,
                                  const Args&... args) const {
    const auto [across, down] = group_;
    return {kernel(name, args...),
            {divide_up(width, across) * across, divide_up(height, down) * down},
            {across, down}};
  }

  template <typename... Args>
  [[nodiscard]] cl::Kernel kernel(const char* name, const Args&... args) const {
    return with_arguments(cl::Kernel(program_, name), args...);
  }

  template <typename T, typename Function>
  [[nodiscard]] Array<T> input(std::uint64_t elements, const Function& value_at) const {
    Array<T> array(device(), elements, CL_MEM_READ_ONLY);
    array.generate([&](std::uint64_t index) { return value_at(static_cast<cl_uint>(index)); });
    return array;
  }

  // Anything that kernels write. It is poisoned before each check.
  template <typename T>
  Array<T> output(std::uint64_t elements) {
    Array<T> array(device(), elements);
    outputs_.push_back(array);
    return array;
  }

 private:
  void build_to_fit();
  [[nodiscard]] std::string source() const;
  [[nodiscard]] std::string options() const;

  Group group_;
  cl::Program program_;
  std::vector<cl::Kernel> kernels_;
  std::vector<Launch> launches_;
  std::vector<RawArray> outputs_;
};

// Up to the end of a first trial on little data, since drivers compile lazily.
template <typename Timed>
class ColdBuild : public Timed {
  [[nodiscard]] std::uint64_t size() const override { return 1 << 16; }
  std::uint64_t part_of(std::uint64_t whole, std::uint64_t /*step*/) override { return whole; }

  void prepare() override {
    Timed::prepare();
    this->declare({});  // a build has no rate
  }

  void submit() override {
    this->build_cold();
    Timed::submit();
  }

  void check() override { this->verify(); }
};

}  // namespace clgauge::algorithm
