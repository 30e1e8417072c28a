#include "layer/call_times.hpp"

#include "layer/intercept/calls.hpp"
#include "layer/tallies.hpp"
#include "layer/window.hpp"

namespace clgauge::layer {
namespace {

using intercept::Table;

Table untimed;

template <auto Entry>
const char* call_name;

class CallTimer {
 public:
  explicit CallTimer(Tally& tally) : tally_(tally) {}
  ~CallTimer() { tally_.add(now_ns() - start_ns_); }

 private:
  Tally& tally_;
  std::uint64_t start_ns_ = now_ns();
};

template <auto Entry, class Result, class... Arguments>
Result timed(Arguments... arguments) {
  if (!is_counting.load(std::memory_order_relaxed)) return (untimed.*Entry)(arguments...);
  static Tally& own = tally("call", call_name<Entry>);
  const CallTimer timer(own);
  return (untimed.*Entry)(arguments...);
}

}  // namespace

void time_calls(Table& table) {
  untimed = table;
#define CLGAUGE_TIME(call)         \
  call_name<&Table::call> = #call; \
  table.call = timed<&Table::call>;
  CLGAUGE_EACH_CALL(CLGAUGE_TIME)
#undef CLGAUGE_TIME
  // `bench` takes the library that holds this entry for the driver.
  table.clGetPlatformInfo = untimed.clGetPlatformInfo;
}

}  // namespace clgauge::layer
