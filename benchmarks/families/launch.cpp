// What it costs to get a kernel running.
#include "families/launch.hpp"

namespace clgauge::launch {
namespace {

constexpr std::size_t batch_length = 100;

// Times `length` launches of an empty kernel. To check, it sends as many that do leave a mark down the same
// path.
class EmptyLaunches : public Workload {
 public:
  explicit EmptyLaunches(std::size_t length = 1) : length_(length) {}

 protected:
  using Launches = std::vector<Launch>;

  virtual void run(const Launches& launches) {
    for (const Launch& launch : launches) enqueue(launch);
  }

  void prepare() override {
    if (length_ > 1) declare({.items = length_, .item_unit = "launch"});
    timed_.assign(length_, over_4x4(device().kernel("launch.cl", "empty")));
    for (std::size_t i = 0; i < length_; ++i) {
      const auto& marks = marks_.emplace_back(device(), work_items);
      proofs_.push_back(over_4x4(with_arguments(device().kernel("launch.cl", "mark"), marks)));
    }
  }

  void submit() override { run(timed_); }

  void poison() override {
    for (const auto& marks : marks_) marks.poison();
  }

  void check() override {
    run(proofs_);
    wait();
    after_trial();
    for (const auto& marks : marks_) marks.expect(marked);
  }

  Launches timed_, proofs_;

 private:
  std::size_t length_;
  std::vector<Array<cl_uint>> marks_;
};

class DriverLocalSize : public EmptyLaunches {
  void prepare() override {
    EmptyLaunches::prepare();
    timed_[0].local = proofs_[0].local = cl::NullRange;
  }
};

class WaitOnEvent : public EmptyLaunches {
  void run(const Launches& launches) override { launches[0].enqueue(queue(), &done_); }
  void wait() override { wait_for(done_); }
  void after_trial() override { done_ = cl::Event(); }

  cl::Event done_;
};

class SwitchKernels : public EmptyLaunches {
  using EmptyLaunches::EmptyLaunches;

  void prepare() override {
    EmptyLaunches::prepare();
    const cl::Kernel other = device().kernel("launch.cl", "empty_too");
    for (std::size_t i = 1; i < timed_.size(); i += 2) timed_[i].kernel = other;
  }
};

class EventChain : public EmptyLaunches {
  using EmptyLaunches::EmptyLaunches;

  void run(const Launches& launches) override {
    std::vector<cl::Event> previous;
    for (const Launch& launch : launches) {
      cl::Event done;
      queue().enqueueNDRangeKernel(launch.kernel, cl::NullRange, launch.global, launch.local, &previous,
                                   &done);
      previous = {done};
    }
  }
};

class OwnQueues : public EmptyLaunches {
 public:
  OwnQueues(std::size_t number, cl_command_queue_properties properties)
      : EmptyLaunches(batch_length), queues_(number), properties_(properties) {}

 private:
  void prepare() override {
    if ((info().handle.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & properties_) != properties_) {
      throw Unsupported("the device has no out-of-order queues");
    }
    EmptyLaunches::prepare();
    for (auto& own : queues_) own = device().extra_queue(properties_);
  }

  void run(const Launches& launches) override {
    for (std::size_t i = 0; i < launches.size(); ++i) launches[i].enqueue(queues_[i % queues_.size()]);
  }

  void wait() override {
    for (const auto& own : queues_) own.flush();
    for (const auto& own : queues_) finish(own);
  }

  std::vector<cl::CommandQueue> queues_;
  cl_command_queue_properties properties_;
};

// Long enough for what is rare or slow to show: a stall, a lost launch, a leak.
class Soak : public KernelWorkload<cl_uint> {
 public:
  static constexpr std::size_t launches_in_all = 20'000, launches_a_trial = 50;

 private:
  void prepare() override {
    declare({.items = launches_a_trial, .item_unit = "launch"});
    output_ = Array<cl_uint>(device(), work_items);
    output_.poison();
    launch_ = over_4x4(with_arguments(device().kernel("launch.cl", "tally"), output_));
  }

  void submit() override {
    for (std::size_t i = 0; i < launches_a_trial; ++i) enqueue(launch_);
  }

  // Poison would wipe out the trace of a launch that was lost since the last check.
  void poison() override {
    check();
    output_.poison();
  }

  // The tally starts from poison, which is -1.
  void check() override {
    output_.expect([&](std::uint64_t) { return trial().since_poison * launches_a_trial - 1; });
  }
};

class SetArguments : public KernelWorkload<cl_uint> {
  void prepare() override {
    output_ = Array<cl_uint>(device(), work_items);
    for (auto& input : inputs_) input = array_of<cl_uint>(work_items, marked);
    launch_ = over_4x4(device().kernel("launch.cl", "many_arguments"));
  }

  // New values each time, or a driver could skip the work.
  void before_trial() override { value_ = value_ % 1000 + 1; }

  void submit() override {
    cl_uint index = 0;
    launch_.kernel.setArg(index++, output_.buffer());
    for (const auto& input : inputs_) launch_.kernel.setArg(index++, input.buffer());
    while (index < 16) launch_.kernel.setArg(index++, value_);
    enqueue(launch_);
  }

  void check() override {
    output_.expect([&](std::uint64_t i) { return (inputs_.size() * i + 1) * value_; });
  }

  std::array<Array<cl_uint>, 7> inputs_;
  cl_uint value_ = 0;
};

void add_rows(Family& family) {
  family.add<EmptyLaunches>("roundtrip",
                            "Enqueue an empty kernel over 4x4 with the local size given, and finish.");
  family.add<DriverLocalSize>("driver_local_size",
                              "Enqueue an empty kernel with the local size left to the driver, and finish.");
  family.add<WaitOnEvent>("wait_event", "Enqueue an empty kernel, and wait on its event.");
  family.add<EmptyLaunches>("enqueue", "The call that enqueues an empty kernel on an idle queue, alone.")
      .ends(Ending::before_wait);
  family.add<EmptyLaunches>("queued_to_start", "From enqueueing an empty kernel until the device starts it.")
      .between(CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START);
  family.add<EmptyLaunches>("start_to_end", "An empty kernel's time on the device.")
      .between(CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END);
  family.add<EmptyLaunches>("batch", "Enqueue an empty kernel 100 times, and finish once.", batch_length);
  family.add<SwitchKernels>("switch_kernels", "100 launches that alternate between two empty kernels.",
                            batch_length);
  family.add<EventChain>("event_chain", "100 empty launches, each waiting on the event of the one before.",
                         batch_length);
  family.add<OwnQueues>("out_of_order", "100 empty launches on an out-of-order queue.", 1,
                        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  family.add<OwnQueues>("four_queues", "100 empty launches, dealt out to four queues.", 4, 0);
  family
      .add<Soak>("soak",
                 "50 launches and a finish, 400 times or more, to show stalls, lost launches and leaks.")
      .at_least(Soak::launches_in_all / Soak::launches_a_trial);
  family.add<SetArguments>("set_arguments", "Set 8 buffers and 8 scalars as arguments, launch and finish.");
}

const Registration registration("launch", 1, {"launch.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::launch
