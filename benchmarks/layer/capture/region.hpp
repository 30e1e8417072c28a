// A stretch of memory that a launch can reach: of a buffer, an image or shared virtual memory.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "layer/capture/refusal.hpp"
#include "replay/image_words.hpp"

namespace clgauge::layer::capture {

// All of these throw Refusal.
struct Region {
  // For a sub-buffer, this is a stretch of its parent.
  static Region of_object(cl_mem memory);

  [[nodiscard]] bool overlaps(const Region& other) const;
  [[nodiscard]] std::string read(cl_command_queue queue) const;

  // New memory of the same kind and size, which starts with this content.
  [[nodiscard]] Region twin(cl_command_queue queue, const std::string& content) const;

  // Gives a kernel some of a twin, which then keeps what that takes.
  void pass(cl_kernel kernel, cl_uint index, std::size_t part_offset, std::size_t part_size);

  cl_mem memory = nullptr;
  char* svm = nullptr;
  std::size_t offset = 0, size = 0;
  std::optional<replay::ImageShape> image;
  std::vector<std::shared_ptr<void>> owned_parts;
};

}  // namespace clgauge::layer::capture
