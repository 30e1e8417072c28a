// Launches that involve several threads of the host: the program's, or the driver's.
#include <condition_variable>
#include <future>
#include <mutex>

#include "families/launch.hpp"

namespace clgauge::launch {
namespace {

enum class Queues { shared, own, both };

// Each thread has its own kernel objects, which is all that OpenCL asks of it.
class Threads : public Workload {
 public:
  static constexpr std::size_t threads = 4, launches_a_queue = 100;

  explicit Threads(Queues queues) : queues_(queues) {}

 private:
  struct Lane {
    cl::CommandQueue queue;
    Array<cl_uint> tally;
    Launch launch;
  };

  void prepare() override {
    for (auto& lanes : lanes_by_thread_) {
      if (queues_ != Queues::own) lanes.push_back(lane_on(queue()));
      if (queues_ != Queues::shared) lanes.push_back(lane_on(device().extra_queue()));
    }
    declare({.items = threads * lanes_by_thread_[0].size() * launches_a_queue, .item_unit = "launch"});
    poison();
  }

  Lane lane_on(const cl::CommandQueue& queue) {
    const Array<cl_uint> tally(device(), work_items);
    return {queue, tally, over_4x4(with_arguments(device().kernel("launch.cl", "tally"), tally))};
  }

  void submit() override {
    std::vector<std::future<void>> running;
    running.reserve(threads);
    for (const auto& lanes : lanes_by_thread_)
      running.push_back(std::async(std::launch::async, [&] { run(lanes); }));
    for (auto& thread : running) thread.get();
  }

  void run(const std::vector<Lane>& lanes) const {
    for (std::size_t i = 0; i < launches_a_queue; ++i) {
      for (const Lane& lane : lanes) lane.launch.enqueue(lane.queue);
    }
    for (const Lane& lane : lanes) finish(lane.queue);
  }

  void poison() override {
    for (const auto& lanes : lanes_by_thread_) {
      for (const Lane& lane : lanes) lane.tally.poison();
    }
  }

  // The tallies start from poison, which is -1.
  void check() override {
    for (const auto& lanes : lanes_by_thread_) {
      for (const Lane& lane : lanes) lane.tally.expect([](std::uint64_t) { return launches_a_queue - 1; });
    }
  }

  Queues queues_;
  std::array<std::vector<Lane>, threads> lanes_by_thread_;
};

class Callback : public KernelWorkload<cl_uint> {
  // It outlives every row, since a faulty driver may call late, or twice.
  struct Calls {
    std::mutex lock;
    std::condition_variable has_come;
    std::uint64_t count = 0;
    cl_int status = CL_COMPLETE;
  };

  static Calls& calls() {
    static auto* const only = new Calls;
    return *only;
  }

  static void CL_CALLBACK note_call(cl_event /*event*/, cl_int status, void* /*data*/) {
    const std::lock_guard lock(calls().lock);
    ++calls().count;
    calls().status = status;
    calls().has_come.notify_one();
  }

  void prepare() override {
    output_ = Array<cl_uint>(device(), work_items);
    launch_ = over_4x4(with_arguments(device().kernel("launch.cl", "mark"), output_));
    const std::lock_guard lock(calls().lock);
    due_ = calls().count;
  }

  void submit() override {
    ++due_;
    launch_.enqueue(queue(), &done_);
    done_.setCallback(CL_COMPLETE, note_call);
    queue().flush();
  }

  // The first launch may have to compile, so patience is counted from the kernel's end.
  void wait() override {
    if (is_called_within(std::chrono::seconds(1))) return;
    done_.wait();
    if (!is_called_within(std::chrono::seconds(3))) throw Failure("no callback came in 3 s after its event");
  }

  bool is_called_within(std::chrono::seconds patience) {
    std::unique_lock lock(calls().lock);
    return calls().has_come.wait_for(lock, patience, [&] { return calls().count >= due_; });
  }

  void after_trial() override {
    done_ = cl::Event();
    queue().finish();
  }

  void check() override {
    output_.expect(marked);
    const std::lock_guard lock(calls().lock);
    if (calls().count != due_) throw Failure("a callback came more than once");
    if (calls().status != CL_COMPLETE)
      throw Failure("a callback for a complete event got the status {}", calls().status);
  }

  cl::Event done_;
  std::uint64_t due_ = 0;
};

// How threads meet is up to the host's scheduler, so by default they are only checked.
void add_thread_rows(Family& family) {
  family
      .add<Threads>("threads_check",
                    "Check 4 threads that each launch on a shared queue and on their own, in turn.",
                    Queues::both)
      .ends(Ending::on_return)
      .check_only();
  family
      .add<Threads>("threads_one_queue", "4 threads launch 100 kernels each on one queue, and finish.",
                    Queues::shared)
      .ends(Ending::on_return)
      .spare();
  family
      .add<Threads>("threads_own_queues",
                    "4 threads launch 100 kernels each on their own queues, and finish.", Queues::own)
      .ends(Ending::on_return)
      .spare();
  family.add<Callback>("callback_check", "Check that a launch's event brings its callback, and only once.")
      .check_only();
  family.add<Callback>("callback", "Launch a kernel, and sleep until its event's callback comes.").spare();
}

const Registration thread_rows("launch", 0, {}, add_thread_rows);

}  // namespace
}  // namespace clgauge::launch
