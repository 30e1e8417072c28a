// Data that goes from the host through several places on the device, and back.
#pragma once

#include "families/transfer.hpp"

namespace clgauge::transfer {

// One leg is timed. A checked trial goes the whole way, so that any one row checks all of these commands.
class Journey : public Transfer {
 public:
  explicit Journey(std::size_t timed_leg) : timed_(timed_leg) {}

 protected:
  struct Leg {
    const char* call;
    std::function<void()> enqueue, poison_target, check_target;
  };

  // Of `words` each. The first and the last cross between the host and the device.
  void set_legs(std::uint64_t words, std::vector<Leg> legs) {
    legs_ = std::move(legs);
    if (timed_ == 0 || timed_ + 1 == legs_.size()) {
      declare_transfer(words);
    } else {
      declare({.bytes = 2 * words * sizeof(cl_uint), .working_set = 2 * words * sizeof(cl_uint)});
    }
    travel(0, timed_);
  }

 private:
  void travel(std::size_t from, std::size_t to) const {
    for (std::size_t leg = from; leg < to; ++leg) legs_[leg].enqueue();
    queue().finish();
  }

  void before_trial() final {
    if (trial().is_checked) travel(0, timed_);
  }

  void submit() final { legs_[timed_].enqueue(); }

  void poison() final {
    for (const Leg& leg : legs_) leg.poison_target();
  }

  void check() final {
    travel(timed_ + 1, legs_.size());
    for (const Leg& leg : legs_) {
      try {
        leg.check_target();
      } catch (const Failure& failure) {
        throw Failure("after {}, {}", leg.call, failure.what());
      }
    }
  }

  std::size_t timed_;
  std::vector<Leg> legs_;
};

struct LegRow {
  std::string name, description;
};

// A row for each leg, in their order. As each checks them all, only one runs by default.
template <typename W>
void add_journey(Family& family, const std::vector<LegRow>& rows, std::string_view default_row) {
  for (std::size_t leg = 0; leg < rows.size(); ++leg) {
    Variant& variant = over_sizes(family.add<W>(rows[leg].name, rows[leg].description, leg), {1 << 21});
    if (rows[leg].name != default_row) variant.spare();
  }
}

}  // namespace clgauge::transfer
