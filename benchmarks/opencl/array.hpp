// A typed buffer on the device that can be filled, poisoned and checked at any size.
#pragma once

#include <cstdint>
#include <span>

#include "opencl/device.hpp"
#include "support/reference.hpp"

namespace clgauge {

// The part that does not depend on the element type. Every call has finished when it returns.
class RawArray {
 public:
  RawArray() = default;
  RawArray(const Device& device, cl::Buffer buffer);

  [[nodiscard]] const cl::Buffer& buffer() const { return buffer_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

  void poison() const;

 protected:
  [[nodiscard]] const Device& device() const { return *device_; }

  // Both run on several threads, each with its own piece of staging memory and that piece's byte offset.
  using Visitor = std::function<void(std::span<std::byte>, std::uint64_t)>;
  void write_chunks(const Visitor& produce) const;
  void read_chunks(const Visitor& consume) const;

 private:
  const Device* device_ = nullptr;
  cl::Buffer buffer_;
  std::uint64_t bytes_ = 0;
};

template <typename T>
class Array : public RawArray {
 public:
  Array() = default;
  Array(const Device& device, std::uint64_t size, cl_mem_flags flags = CL_MEM_READ_WRITE)
      : RawArray(device, device.buffer(size * sizeof(T), flags)) {}
  Array(const Device& device, cl::Buffer buffer) : RawArray(device, std::move(buffer)) {}

  [[nodiscard]] std::uint64_t size() const { return bytes() / sizeof(T); }

  template <typename Function>
  void generate(const Function& value_at) const {
    write_chunks([&](std::span<std::byte> chunk, std::uint64_t offset) {
      generate_range(typed(chunk), offset / sizeof(T), value_at);
    });
  }

  template <typename Function>
  void expect(const Function& expected_at, double tolerance = 0) const {
    read_chunks([&](std::span<std::byte> chunk, std::uint64_t offset) {
      expect_range<T>(typed(chunk), offset / sizeof(T), expected_at, tolerance);
    });
  }

 private:
  static std::span<T> typed(std::span<std::byte> chunk) {
    return {reinterpret_cast<T*>(chunk.data()), chunk.size() / sizeof(T)};
  }
};

}  // namespace clgauge
