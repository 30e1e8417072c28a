// What can be timed without a kernel. Each trial returns nanoseconds.

static struct {
  size_t size;
  cl_bool is_blocking;
  cl_mem source, target;
  cl_uint* host;
  int ends_on_host, is_filled;
} transfer;

static cl_uint word_at(size_t index) {
  return transfer.is_filled ? 0x12345678 : (cl_uint)(index + 1) * 2654435761U;
}

static cl_mem new_words(cl_mem_flags flags) {
  cl_mem words;
  CREATE(words, clCreateBuffer(context, CL_MEM_READ_WRITE | flags, transfer.size, NULL, &status));
  return words;
}

static void write_words(cl_mem words, cl_bool is_blocking) {
  CALL(clEnqueueWriteBuffer(queue, words, is_blocking, 0, transfer.size, transfer.host, 0, NULL, NULL));
}

// The host's memory and the source hold the words. The target holds zeros.
static void set_up_transfer(size_t words, int is_pinned, cl_bool is_blocking) {
  transfer.size = words * sizeof(cl_uint);
  transfer.is_blocking = is_blocking;
  if (is_pinned) {
    const cl_mem pinned = new_words(CL_MEM_ALLOC_HOST_PTR);
    CREATE(transfer.host, clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                             transfer.size, 0, NULL, NULL, &status));
  } else {
    transfer.host = (cl_uint*)allocate(transfer.size).data;
  }
  memset(transfer.host, 0, transfer.size);
  write_words(transfer.target = new_words(0), CL_TRUE);
  for (size_t i = 0; i < words; ++i) transfer.host[i] = word_at(i);
  write_words(transfer.source = new_words(0), CL_TRUE);
  CALL(clFinish(queue));
}

static int has_right_words(void) {
  const cl_uint* words = transfer.host;
  if (!transfer.ends_on_host) {
    const Bytes copy = allocate(transfer.size);
    CALL(clEnqueueReadBuffer(queue, transfer.target, CL_TRUE, 0, copy.size, copy.data, 0, NULL, NULL));
    words = (const cl_uint*)copy.data;
  }
  for (size_t i = 0; i < transfer.size / sizeof *words; ++i) {
    if (words[i] == word_at(i)) continue;
    printf("word %zu is %u, and not %u\n", i, words[i], word_at(i));
    return 0;
  }
  return 1;
}

// Even a blocking write may return before the data is on the device.
static double write_buffer(void) {
  const double start = now_ns();
  write_words(transfer.target, transfer.is_blocking);
  CALL(clFinish(queue));
  return now_ns() - start;
}

static double enqueue_write_alone(void) {
  const double start = now_ns();
  write_words(transfer.target, CL_FALSE);
  const double time = now_ns() - start;
  CALL(clFinish(queue));
  return time;
}

static double read_buffer(void) {
  if (!transfer.ends_on_host) memset(transfer.host, 0, transfer.size);
  transfer.ends_on_host = 1;
  const double start = now_ns();
  CALL(clEnqueueReadBuffer(queue, transfer.source, transfer.is_blocking, 0, transfer.size, transfer.host, 0,
                           NULL, NULL));
  if (!transfer.is_blocking) CALL(clFinish(queue));
  return now_ns() - start;
}

static double copy_buffer(void) {
  cl_event event;
  CALL(clEnqueueCopyBuffer(queue, transfer.source, transfer.target, 0, 0, transfer.size, 0, NULL, &event));
  return on_device_ns(event);
}

static void fill_target(cl_event* event) {
  transfer.is_filled = 1;
  const cl_uint word = word_at(0);
  CALL(clEnqueueFillBuffer(queue, transfer.target, &word, sizeof word, 0, transfer.size, 0, NULL, event));
}

static double fill_buffer(void) {
  cl_event event;
  fill_target(&event);
  return on_device_ns(event);
}

// Drivers allocate lazily, so a buffer exists only once it has been written.
static double create_and_fill_buffer(void) {
  CALL(clReleaseMemObject(transfer.target));
  const double start = now_ns();
  transfer.target = new_words(0);
  fill_target(NULL);
  CALL(clFinish(queue));
  return now_ns() - start;
}

static cl_uint* map_target(cl_map_flags flags) {
  cl_uint* mapped;
  CREATE(mapped, clEnqueueMapBuffer(queue, transfer.target, CL_TRUE, flags, 0, transfer.size, 0, NULL, NULL,
                                    &status));
  return mapped;
}

static void unmap_target(cl_uint* mapped) {
  CALL(clEnqueueUnmapMemObject(queue, transfer.target, mapped, 0, NULL, NULL));
  CALL(clFinish(queue));
}

static void make_target_mappable(void) {
  static int is_mappable;
  if (!is_mappable) transfer.target = new_words(CL_MEM_ALLOC_HOST_PTR);
  is_mappable = 1;
}

// The device writes the buffer first, or a driver could reuse the host's copy from the last mapping.
static double map_for_reading(void) {
  make_target_mappable();
  CALL(clEnqueueCopyBuffer(queue, transfer.source, transfer.target, 0, 0, transfer.size, 0, NULL, NULL));
  CALL(clFinish(queue));
  const double start = now_ns();
  cl_uint* mapped = map_target(CL_MAP_READ);
  const double time = now_ns() - start;
  memcpy(transfer.host, mapped, transfer.size);
  transfer.ends_on_host = 1;
  unmap_target(mapped);
  return time;
}

static double unmap_after_writing(void) {
  make_target_mappable();
  cl_uint* mapped = map_target(CL_MAP_WRITE_INVALIDATE_REGION);
  memcpy(mapped, transfer.host, transfer.size);
  const double start = now_ns();
  unmap_target(mapped);
  return now_ns() - start;
}

// The check reads through the new queue.
static double create_queue(void) {
  CALL(clReleaseCommandQueue(queue));
  const double start = now_ns();
  CREATE(queue, clCreateCommandQueue(context, device, 0, &status));
  const double time = now_ns() - start;
  write_words(transfer.target, CL_TRUE);
  return time;
}

static double create_context(void) {
  cl_context another;
  const double start = now_ns();
  CREATE(another, clCreateContext(NULL, 1, &device, NULL, NULL, &status));
  const double time = now_ns() - start;
  CALL(clReleaseContext(another));
  write_words(transfer.target, CL_TRUE);
  return time;
}

// A process has only one first query.
static void report_first_query(const char* title) { printf("%s: %.3f us\n", title, first_query_ns / 1e3); }
