// An ordinary OpenCL program for the layer to watch. It exits 1 if a call fails or an answer is wrong.
//
//   launches=N   of the kernel `advance`, 10 by default; the kernel `scramble` then runs once
//   rounds=N     how long `scramble` works, 1000 by default
//   threads=N    each does all that, on a queue of its own
//   poll=1       waits by asking for an event's status
//   platform=N   0 by default
//   abrupt=1     leaves by _exit, and releases nothing
//   cost=1       prints what calls take, in ns, and the most memory that it held, in KiB
#include <CL/cl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

const char* source = R"(
kernel void advance(global uint* values, uint step) { values[get_global_id(0)] += step; }

kernel void scramble(global const uint* values, global uint* results, uint rounds) {
  uint x = values[get_global_id(0)] + get_global_id(0);
  for (uint round = 0; round < rounds; ++round) x = (x ^ x >> 7) * 1664525 + 1;
  results[get_global_id(0)] = x;
})";

constexpr size_t items = 256;
constexpr cl_uint step = 3;

std::map<std::string, cl_uint> options{{"launches", 10}, {"rounds", 1000}, {"threads", 1}, {"poll", 0},
                                       {"platform", 0},  {"abrupt", 0},    {"cost", 0}};

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "sample_program: %s\n", what);
  _exit(1);
}

void check(cl_int status) { require(status == CL_SUCCESS, "a call failed"); }

template <class Value>
void set_argument(cl_kernel kernel, cl_uint index, Value value) {
  check(clSetKernelArg(kernel, index, sizeof(Value), &value));  // NOLINT(bugprone-sizeof-expression)
}

void repeat(const char* name, cl_uint times, auto call) {
  const auto start = std::chrono::steady_clock::now();
  for (cl_uint time = 0; time < times; ++time) call(time);
  const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
  if (options.at("cost") != 0) std::printf("%s %.1f\n", name, spent.count() / times);
}

void wait_for(cl_command_queue queue, cl_event event) {
  check(clFlush(queue));
  for (cl_int state = CL_QUEUED; options.at("poll") != 0 && state > CL_COMPLETE;) {
    check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(state), &state, nullptr));
  }
  check(clWaitForEvents(1, &event));
}

// The layer turns profiling on.
void require_no_profiling(cl_command_queue queue, cl_event event) {
  cl_ulong value = 0;
  check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof(value), &value, nullptr));
  require(value == 0, "the queue has properties that were not asked for");
  require(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(value), &value, nullptr) ==
              CL_PROFILING_INFO_NOT_AVAILABLE,
          "an event has timestamps that were not asked for");
}

cl_uint expected(size_t item) {
  auto x = static_cast<cl_uint>(options.at("launches") * step + item);
  for (cl_uint round = options.at("rounds"); round > 0; --round) x = (x ^ x >> 7) * 1664525 + 1;
  return x;
}

void work(cl_context context, cl_device_id device, cl_program program) {
  std::vector<cl_uint> host(items);
  const size_t bytes = items * sizeof(cl_uint);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_mem values = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host.data(), nullptr);
  cl_mem results = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, nullptr, nullptr);
  cl_kernel advance = clCreateKernel(program, "advance", nullptr);
  cl_kernel scramble = clCreateKernel(program, "scramble", nullptr);

  set_argument(advance, 0, values);
  repeat("clSetKernelArg", options.at("launches"), [&](cl_uint) { set_argument(advance, 1, step); });
  repeat("clEnqueueNDRangeKernel", options.at("launches"), [&](cl_uint launch) {
    check(clEnqueueNDRangeKernel(queue, advance, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    if (launch % 500 == 499) check(clFinish(queue));
  });

  set_argument(scramble, 0, values);
  set_argument(scramble, 1, results);
  set_argument(scramble, 2, options.at("rounds"));
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(queue, scramble, 1, nullptr, &items, nullptr, 0, nullptr, &event));
  wait_for(queue, event);
  require_no_profiling(queue, event);
  check(clEnqueueReadBuffer(queue, results, CL_TRUE, 0, bytes, host.data(), 0, nullptr, nullptr));
  require(host.front() == expected(0) && host.back() == expected(items - 1), "the answer is wrong");
  if (options.at("abrupt") != 0) return;

  check(clReleaseEvent(event));
  for (cl_kernel kernel : {advance, scramble}) check(clReleaseKernel(kernel));
  for (cl_mem buffer : {values, results}) check(clReleaseMemObject(buffer));
  check(clReleaseCommandQueue(queue));
}

cl_context open_context() {
  std::vector<cl_platform_id> platforms(options.at("platform") + 1);
  clGetPlatformIDs(static_cast<cl_uint>(platforms.size()), platforms.data(), nullptr);
  require(platforms.back() != nullptr, "no such platform");
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              reinterpret_cast<cl_context_properties>(platforms.back()), 0};
  cl_context context = clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
  require(context != nullptr, "no device");
  return context;
}

}  // namespace

int main(int count, char** arguments) {
  for (const std::string& word : std::vector<std::string>(arguments + 1, arguments + count)) {
    options.at(word.substr(0, word.find('='))) =
        static_cast<cl_uint>(std::stoul(word.substr(word.find('=') + 1)));
  }
  cl_context context = open_context();
  cl_device_id devices[64] = {};
  check(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(devices), devices, nullptr));
  cl_device_id device = devices[0];
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));

  std::vector<std::thread> threads(options.at("threads"));
  for (std::thread& thread : threads) thread = std::thread(work, context, device, program);
  for (std::thread& thread : threads) thread.join();
  if (options.at("abrupt") != 0) _exit(0);

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (options.at("cost") != 0) std::printf("memory %ld\n", usage.ru_maxrss);
  check(clReleaseProgram(program));
  check(clReleaseContext(context));
}
