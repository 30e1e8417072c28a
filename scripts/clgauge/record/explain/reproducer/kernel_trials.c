// What can be timed with a kernel. Each trial returns nanoseconds.

static double launch_and_finish(void) {
  restore_outputs();
  const double start = now_ns();
  enqueue(NULL);
  CALL(clFinish(queue));
  return now_ns() - start;
}

static double execution_on_device(void) {
  cl_event event;
  restore_outputs();
  enqueue(&event);
  return on_device_ns(event);
}

static double queued_to_start(void) {
  cl_event event;
  restore_outputs();
  enqueue(&event);
  CALL(clFinish(queue));
  return between_ns(event, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START);
}

static double launch_and_wait_on_event(void) {
  cl_event event;
  restore_outputs();
  const double start = now_ns();
  enqueue(&event);
  CALL(clWaitForEvents(1, &event));
  const double time = now_ns() - start;
  CALL(clReleaseEvent(event));
  return time;
}

static double enqueue_alone(void) {
  restore_outputs();
  const double start = now_ns();
  enqueue(NULL);
  const double time = now_ns() - start;
  CALL(clFinish(queue));
  return time;
}

static double hundred_launches(void) {
  const double start = now_ns();
  for (int i = 0; i < 100; ++i) enqueue(NULL);
  CALL(clFinish(queue));
  return now_ns() - start;
}

static double hundred_chained_launches(void) {
  cl_event previous = NULL, event;
  const double start = now_ns();
  for (int i = 0; i < 100; ++i) {
    CALL(clEnqueueNDRangeKernel(queue, launch.kernel, launch.dimensions, launch.offset, launch.global,
                                launch.local, i > 0, i > 0 ? &previous : NULL, &event));
    if (i > 0) CALL(clReleaseEvent(previous));
    previous = event;
  }
  CALL(clReleaseEvent(previous));
  CALL(clFinish(queue));
  return now_ns() - start;
}

static double set_arguments_and_launch(void) {
  restore_outputs();
  const double start = now_ns();
  set_arguments();
  enqueue(NULL);
  CALL(clFinish(queue));
  return now_ns() - start;
}

static double create_kernel(void) {
  restore_outputs();
  CALL(clReleaseKernel(launch.kernel));
  const double start = now_ns();
  use_program(launch.program);
  return now_ns() - start;
}

static void release_program(void) {
  restore_outputs();
  CALL(clReleaseKernel(launch.kernel));
  CALL(clReleaseProgram(launch.program));
}

// Source that no cache has seen.
static const char* novelty(void) {
  static char source[128];
  const unsigned long long number =
      (unsigned long long)time(NULL) * 1000000007U + (unsigned long long)now_ns();
  snprintf(source, sizeof source, "\nkernel void novelty(global uint* out) { *out = %uU; }\n",
           (unsigned)number);
  return source;
}

static double time_to_build(const char* suffix) {
  release_program();
  const double start = now_ns();
  use_program(built(suffix));
  return now_ns() - start;
}

static double build_again(void) { return time_to_build(""); }

static double cold_build(void) { return time_to_build(novelty()); }

static double build_from_binary(void) {
  if (launch.program_from != from_binary) {
    size_t size;
    CALL(clGetProgramInfo(launch.program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    Bytes binary = allocate(size);
    CALL(clGetProgramInfo(launch.program, CL_PROGRAM_BINARIES, sizeof binary.data, &binary.data, NULL));
    launch.units[0] = (Unit){binary, ""};
    launch.program_from = from_binary;
  }
  return time_to_build("");
}

static double then_launch(double build_ns) { return build_ns + set_arguments_and_launch(); }

static double build_again_and_launch(void) { return then_launch(build_again()); }

static double cold_build_and_launch(void) { return then_launch(cold_build()); }

static double build_from_binary_and_launch(void) { return then_launch(build_from_binary()); }

static double cold_compile(void) {
  release_program();
  const double start = now_ns();
  const cl_program object = compiled(launch.units[0], novelty());
  const double time = now_ns() - start;
  use_program(linked(&object, 1));
  return time;
}

static double cold_link(void) {
  release_program();
  const cl_program object = compiled(launch.units[0], novelty());
  const double start = now_ns();
  use_program(linked(&object, 1));
  return now_ns() - start;
}
