// What every reproducer needs: a device, a clock, and trials.

static cl_device_id device;

static cl_context context;

static cl_command_queue queue;

static cl_int status;

static int exit_code;

static void fail(const char* what, const char* why) {
  printf("FAILED: %s: %s\n", what, why);
  exit(1);
}

static void require_success(cl_int result, const char* call) {
  if (result == CL_SUCCESS) return;
  printf("FAILED: %.*s returned %d\n", (int)strcspn(call, "("), call, result);
  exit(1);
}

#define CALL(call) require_success(call, #call)

// For a call that returns an object, and leaves its error in `status`.
#define CREATE(object, call) (object = call, require_success(status, #call))

static double now_ns(void) {
  static time_t first_second;
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  if (first_second == 0) first_second = now.tv_sec;
  return (double)(now.tv_sec - first_second) * 1e9 + (double)now.tv_nsec;
}

static double between_ns(cl_event event, cl_profiling_info from, cl_profiling_info to) {
  cl_ulong start, end;
  CALL(clGetEventProfilingInfo(event, from, sizeof start, &start, NULL));
  CALL(clGetEventProfilingInfo(event, to, sizeof end, &end, NULL));
  CALL(clReleaseEvent(event));
  return (double)(cl_long)(end - start);
}

static double on_device_ns(cl_event event) {
  CALL(clFinish(queue));
  return between_ns(event, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END);
}

typedef struct {
  unsigned char* data;
  size_t size;
} Bytes;

// On a page of its own, and followed by a zero.
static Bytes allocate(size_t size) {
  const size_t page = 4096;
  unsigned char* start = calloc(size + page + 1, 1);
  if (start == NULL) fail("calloc", "the host is out of memory");
  return (Bytes){start + page - (size_t)start % page, size};
}

static Bytes from_file(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL || fseek(file, 0, SEEK_END) != 0) fail(path, "cannot read it; run this in its own folder");
  const Bytes content = allocate((size_t)ftell(file));
  rewind(file);
  if (fread(content.data, 1, content.size, file) != content.size) fail(path, "cannot read it");
  fclose(file);
  return content;
}

static Bytes repeated(const char* pattern, size_t pattern_size, size_t size) {
  const Bytes content = allocate(size);
  for (size_t i = 0; i < size; ++i) content.data[i] = (unsigned char)pattern[i % pattern_size];
  return content;
}

static double first_query_ns;

// The device with this number; without one, the first that has either name, or else the very first.
static void choose_device(const char* number, const char* old_name, const char* new_name) {
  enum { most = 64 };
  cl_platform_id platforms[most];
  cl_device_id devices[most];
  cl_uint platform_count, count = 0;
  const double start = now_ns();
  CALL(clGetPlatformIDs(most, platforms, &platform_count));
  first_query_ns = now_ns() - start;
  for (cl_uint i = 0; i < platform_count && i < most && count < most; ++i) {
    cl_uint more;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, most - count, devices + count, &more) == CL_SUCCESS)
      count = count + more < most ? count + more : most;
  }
  char name[1024], version[1024];
  cl_uint chosen = number != NULL ? (cl_uint)atoi(number) : 0;
  for (cl_uint i = count; number == NULL && i-- > 0;) {
    CALL(clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL));
    if (strstr(name, old_name) != NULL || strstr(name, new_name) != NULL) chosen = i;
  }
  if (chosen >= count) fail("clGetDeviceIDs", "there is no such device");
  device = devices[chosen];
  CALL(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  CALL(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL));
  printf("device %u: %s, driver %s\n", chosen, name, version);
}

static void open_queue(cl_command_queue_properties properties) {
  CREATE(context, clCreateContext(NULL, 1, &device, NULL, NULL, &status));
  CREATE(queue, clCreateCommandQueue(context, device, properties, &status));
}

static int by_value(const void* left, const void* right) {
  return (*(const double*)left > *(const double*)right) - (*(const double*)left < *(const double*)right);
}

// A trial returns its time. The first, in which drivers compile and allocate, does not count.
static void measure(const char* title, double (*trial)(void), int (*is_right)(void)) {
  enum { fewest = 5, most = 20000 };
  static double times[most];
  int count = 0;
  trial();
  int was_right = is_right();
  for (const double end = now_ns() + 0.3e9; was_right && count < most && (count < fewest || now_ns() < end);)
    times[count++] = trial();
  if (!was_right || !is_right()) {
    printf("FAILED: %s gave a wrong answer\n", title);
    exit_code = 1;
    return;
  }
  qsort(times, (size_t)count, sizeof *times, by_value);
  printf("%s: %.3f us, the median of %d trials\n", title, times[count / 2] / 1e3, count);
}
