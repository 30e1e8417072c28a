// A program for `clgauge capture`, with one kernel for each way of passing memory or making a program. It
// prints what they computed. Its argument is the number of times to launch the first one, or `misleading` for
// other kernels, whose text could be misread.
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <cstdio>
#include <fstream>
#include <numeric>

namespace {

const char* const source = R"(
#define TEXT(name) #name
#define HEADER(name) TEXT(name)
#include HEADER(STEP_HEADER)
#define I get_global_id(0)
typedef struct { int a; float b; char c; } Settings;

kernel void in_place(global int* x, global int* absent) { x[I] += STEP + (absent == 0); }
kernel void aliased(global int* x, global int* same) { x[I] = 7; x[I] = same[I] + I; }
kernel void overlapping(global int* low, global int* high) { high[I] = 3; low[256 + I] += I; }
kernel void with_local(global uchar* bytes, local float* tile, Settings s) {
  tile[get_local_id(0)] = sqrt(s.b + I);
  barrier(CLK_LOCAL_MEM_FENCE);
  ((global float*)bytes)[I] = tile[3 - get_local_id(0)] * s.a + s.c;
}
kernel void sampled(read_only image2d_t from, sampler_t how, write_only image2d_t to) {
  write_imagef(to, (int2)(I, 1), read_imagef(from, how, (float2)(0.1f * I, 0.4f)));
}
kernel void shared(global int* inside) { inside[I] = inside[-1] + I; }
kernel void address(global ulong* where) { *where = (ulong)where; }
kernel void listing(global int* list, global int* count, int room) {
  const int place = atomic_inc(count);
  if (place < room) list[place] = -1 - I;
}
kernel void talking(global int* x) { printf("the kernel sees %d\n", ++*x); }
kernel void gated(global int* x) { x[I] *= 2; }
)";

const char* const misleading_source = R"(
#define I get_global_id(0)
typedef struct { uchar r, g, b; } Colour;

kernel void three_bytes(global int* x, Colour c) { x[I] = c.r + 10 * c.g + 100 * c.b; }
kernel void with_length(global const int weights[1], global int* x) { x[I] = weights[I] + 5; }
kernel void whole_numbers(global int* x, int half_size, int atom_count) {
  const int doubled = 2 * x[I];
  x[I] = doubled + half_size + atom_count + 0xFE;
}
kernel void weighted(global int* x) { x[I] = 0.299 * x[I] + 0.587 * x[I + 4]; }
kernel void quick(global int* x) { x[I] = half_sqrt((float)atom_inc(x + 100)); }
)";

struct Settings {
  cl_int a;
  cl_float b;
  cl_char c;
};

struct Session {
  cl::Context context{CL_DEVICE_TYPE_DEFAULT};
  cl::CommandQueue queue{context};

  [[nodiscard]] cl::Buffer ramp(cl_mem_flags flags = 0) const {
    std::vector<cl_int> values(1024);
    std::iota(values.begin(), values.end(), 0);
    return {context, flags | CL_MEM_COPY_HOST_PTR, 4096, values.data()};
  }

  template <class... Arguments>
  void launch(const cl::Program& program, const char* name, std::size_t items,
              const Arguments&... arguments) {
    cl::KernelFunctor<Arguments...>(program, name)({queue, items, std::min<std::size_t>(items, 4)},
                                                   arguments...);
  }

  void print(const cl::Buffer& buffer) const {
    const cl::Buffer readable = ramp();
    queue.enqueueCopyBuffer(buffer, readable, 0, 0, 4096);
    std::vector<cl_uint> values(1024);
    queue.enqueueReadBuffer(readable, CL_TRUE, 0, 4096, values.data());
    std::printf("%u\n", std::accumulate(values.begin(), values.end(), 0U,
                                        [](auto sum, auto v) { return 31 * sum + v; }));
  }
};

cl::Buffer part(cl::Buffer whole, cl_buffer_region region) {
  return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void pass_buffers(Session& session, const cl::Program& program, int launches) {
  const cl::Buffer x = session.ramp(CL_MEM_HOST_NO_ACCESS), floats = session.ramp();
  session.launch(program, "in_place", 4, x, cl::Buffer());
  for (int i = 0; i < launches; ++i) session.launch(program, "in_place", 1024, x, cl::Buffer());
  session.launch(program, "aliased", 4, x, x);
  session.launch(program, "overlapping", 4, part(x, {1024, 2048}), part(x, {2048, 2048}));
  session.launch(program, "with_local", 8, floats, cl::Local(16), Settings{3, 0.5F, 2});
  session.launch(program, "address", 1, session.ramp());
  session.launch(program, "listing", 12, session.ramp(), session.ramp(), 8);
  session.launch(program, "talking", 1, x);
  session.print(x);
  session.print(floats);
}

void pass_images_and_svm(Session& session, const cl::Program& program) {
  std::vector<cl_uchar> pixels(4 * 8 * 2);
  std::iota(pixels.begin(), pixels.end(), 0);
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D from(session.context, CL_MEM_COPY_HOST_PTR, format, 8, 2, 0, pixels.data());
  const cl::Image2D to(session.context, CL_MEM_WRITE_ONLY, format, 8, 2);
  session.launch(program, "sampled", 8, from,
                 cl::Sampler(session.context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR), to);

  auto* const shared = static_cast<cl_int*>(clSVMAlloc(session.context(), CL_MEM_READ_WRITE, 256, 0));
  session.queue.enqueueMapSVM(shared, CL_TRUE, CL_MAP_WRITE, 256);
  std::iota(shared, shared + 64, 5);
  session.queue.enqueueUnmapSVM(shared);
  session.launch(program, "shared", 4, shared + 3);
  session.queue.finish();
  clSVMFree(session.context(), shared);
}

// Whoever waited for this launch at once would wait for ever.
void launch_behind_a_gate(Session& session, const cl::Program& program) {
  const cl::Buffer x = session.ramp();
  cl::UserEvent gate(session.context);
  cl::KernelFunctor<cl::Buffer>(program, "gated")({session.queue, gate, 4}, x);
  gate.setStatus(CL_COMPLETE);
  session.print(x);
}

void link_and_reload(Session& session) {
  const cl::Program header(session.context, "int twice(int);");
  const cl::Program caller(session.context,
                           "#include \"twice.h\"\nkernel void linked(global int* x) { *x = twice(N); }");
  const char* name = "twice.h";
  cl_program included = header();
  clCompileProgram(caller(), 0, nullptr, "-DN=4", 1, &included, &name, nullptr, nullptr);
  const cl::Program callee(session.context, "int twice(int x) { return N * x; }");
  callee.compile("-DN=2");
  const cl::Buffer x = session.ramp();
  session.launch(cl::linkProgram(caller, callee), "linked", 1, x);

  const cl::Program first(session.context, "kernel void reloaded(global int* x) { x[1] = 9; }", true);
  const cl::Program second(session.context, session.context.getInfo<CL_CONTEXT_DEVICES>(),
                           first.getInfo<CL_PROGRAM_BINARIES>());
  second.build();
  session.launch(second, "reloaded", 1, x);
  session.print(x);
}

void launch_misleading(Session& session) {
  const cl::Program program(session.context, misleading_source, true);
  session.launch(program, "three_bytes", 4, session.ramp(), std::array<cl_uchar, 3>{1, 2, 3});
  session.launch(program, "with_length", 4, session.ramp(), session.ramp());
  session.launch(program, "whole_numbers", 4, session.ramp(), 8, 9);
  session.launch(program, "weighted", 4, session.ramp());
  session.launch(program, "quick", 1, session.ramp());
  session.queue.finish();
}

}  // namespace

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  Session session;
  if (argc > 1 && std::string(argv[1]) == "misleading") {
    launch_misleading(session);
    return 0;
  }
  std::ofstream("amount.h") << "#define STEP 10\n";
  const cl::Program program(session.context, source);
  program.build("-I . -D STEP_HEADER=amount.h");
  std::remove("amount.h");
  pass_buffers(session, program, argc > 1 ? std::stoi(argv[1]) : 1);
  pass_images_and_svm(session, program);
  launch_behind_a_gate(session, program);
  link_and_reload(session);
}
