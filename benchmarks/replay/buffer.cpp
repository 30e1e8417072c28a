#include "replay/buffer.hpp"

#include "opencl/launch.hpp"
#include "support/hash.hpp"

namespace clgauge::replay {
namespace {

bool is_close(const NumberType& type, Bits found, Bits expected, const Tolerance& tolerance) {
  const double value = type.to_double(found);
  const double wanted = type.to_double(expected);
  if (!std::isfinite(wanted)) return std::isnan(wanted) && std::isnan(value);
  // Doubles cannot tell large integers apart.
  const bool is_below = type.kind == NumberType::Kind::signed_integer
                            ? static_cast<std::int64_t>(found) < static_cast<std::int64_t>(expected)
                            : found < expected;
  const double error = type.is_floating()
                           ? std::abs(value - wanted)
                           : static_cast<double>(is_below ? expected - found : found - expected);
  return error <= tolerance.absolute + tolerance.relative * std::abs(wanted);
}

}  // namespace

Buffer::Buffer(const Device& device, const Argument& argument)
    : RawArray(device, device.buffer(argument.bytes())), argument_(&argument) {
  if (!argument.initial) return;
  write_chunks(
      [&](std::span<std::byte> chunk, std::uint64_t offset) { argument.initial->write(chunk, offset); });
  initial_digest_ = digest();
}

void Buffer::poison_output() const {
  if (!argument_->initial) poison();
}

void Buffer::restore() const {
  if (initial_copy_() == nullptr) return;
  device().queue().enqueueCopyBuffer(initial_copy_, buffer(), 0, 0, bytes());
  device().queue().finish();
}

std::string Buffer::check(const Tolerance& tolerance) {
  if (argument_->expected) expect(*argument_->expected, tolerance);
  std::string found = digest();
  if (argument_->initial && found != initial_digest_ && initial_copy_() == nullptr) {
    initial_copy_ = Buffer(device(), *argument_).buffer();
  }
  return argument_->expected ? "" : found;
}

std::string Buffer::digest() const {
  // Threads read the chunks in any order.
  std::vector<std::string> parts(divide_up(bytes(), chunk_bytes));
  read_chunks([&](std::span<std::byte> chunk, std::uint64_t offset) {
    parts[offset / chunk_bytes] =
        Hash().add({reinterpret_cast<const char*>(chunk.data()), chunk.size()}).hex();
  });
  Hash hash;
  for (const auto& part : parts) hash.add(part);
  return hash.hex();
}

void Buffer::expect(const Content& expected, const Tolerance& tolerance) const {
  const NumberType type = expected.type;
  read_chunks([&](std::span<std::byte> chunk, std::uint64_t offset) {
    std::uint64_t index = offset / type.size;
    for (std::size_t i = 0; i < chunk.size(); i += type.size, ++index) {
      const Bits found = type.load(&chunk[i]);
      const Bits unwrapped = expected.at(index);
      const Bits wanted = type.load(&unwrapped);
      if (found == wanted || is_close(type, found, wanted, tolerance)) continue;
      throw Failure("wrong answer: element {} of argument {} is {}, expected {}", index, argument_->name,
                    type.format(found), type.format(wanted));
    }
  });
}

}  // namespace clgauge::replay
