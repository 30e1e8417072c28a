// A kernel's buffers and images, and the check of what it left in them.

typedef struct Memory {
  cl_mem object;
  void* shared;  // in place of an object, for shared virtual memory
  size_t region[3];
  void (*move)(struct Memory* memory, void* host, int to_device);
  Bytes before;
  int is_output;
  const char* label;
  Bytes expected;
  size_t element_size;
  double (*value_of)(const void* element);
} Memory;

static Memory* new_memory(Bytes before, void (*move)(Memory*, void*, int)) {
  Memory* memory = (Memory*)allocate(sizeof(Memory)).data;
  memory->before = before;
  memory->move = move;
  return memory;
}

static void move_buffer(Memory* memory, void* host, int to_device) {
  const size_t size = memory->before.size;
  if (to_device) CALL(clEnqueueWriteBuffer(queue, memory->object, CL_TRUE, 0, size, host, 0, NULL, NULL));
  if (!to_device) CALL(clEnqueueReadBuffer(queue, memory->object, CL_TRUE, 0, size, host, 0, NULL, NULL));
}

static Memory* new_buffer(Bytes before) {
  Memory* memory = new_memory(before, move_buffer);
  CREATE(memory->object, clCreateBuffer(context, CL_MEM_READ_WRITE, before.size, NULL, &status));
  memory->move(memory, before.data, 1);
  return memory;
}

static Memory* part_of(const Memory* whole, size_t offset, size_t size) {
  Memory* part = new_memory((Bytes){whole->before.data + offset, size}, whole->move);
  const cl_buffer_region region = {offset, size};
  if (whole->shared != NULL) {
    part->shared = (char*)whole->shared + offset;
  } else {
    CREATE(part->object, clCreateSubBuffer(whole->object, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  }
  return part;
}

static void move_shared(Memory* memory, void* host, int to_device) {
  void *to = to_device ? memory->shared : host, *from = to_device ? host : memory->shared;
  CALL(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, memory->before.size, 0, NULL, NULL));
}

static Memory* new_shared_memory(Bytes before) {
  Memory* memory = new_memory(before, move_shared);
  memory->shared = clSVMAlloc(context, CL_MEM_READ_WRITE, before.size, 0);
  if (memory->shared == NULL) fail("clSVMAlloc", "it returned no memory");
  memory->move(memory, before.data, 1);
  return memory;
}

static void move_image(Memory* memory, void* host, int to_device) {
  const size_t origin[3] = {0, 0, 0}, *region = memory->region;
  const cl_mem image = memory->object;
  if (to_device) CALL(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL));
  if (!to_device) CALL(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL));
}

static Memory* new_image(cl_image_desc shape, cl_image_format format, Bytes before) {
  Memory* memory = new_memory(before, move_image);
  const size_t sizes[] = {shape.image_width, shape.image_height, shape.image_depth, shape.image_array_size};
  memory->region[1] = memory->region[2] = 1;
  for (size_t i = 0, used = 0; i < 4; ++i) {
    if (sizes[i] != 0) memory->region[used++] = sizes[i];
  }
  if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    CREATE(shape.buffer, clCreateBuffer(context, CL_MEM_READ_WRITE, before.size, NULL, &status));
  CREATE(memory->object, clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status));
  memory->move(memory, before.data, 1);
  return memory;
}

#define READER(type) \
  static double type##_value(const void* element) { return (double)*(const cl_##type*)element; }

static double half_value(const void* element) {
  const unsigned bits = *(const cl_half*)element, exponent = bits >> 10 & 31, fraction = bits & 1023;
  if (exponent == 31) return fraction != 0 ? CL_NAN : bits >> 15 ? -CL_INFINITY : CL_INFINITY;
  const double size = (exponent != 0 ? (1024. + fraction) * (1U << (exponent - 1)) : fraction) / (1 << 24);
  return bits >> 15 ? -size : size;
}

static void expect(Memory* memory, const char* label, Bytes expected, size_t element_size,
                   double (*value_of)(const void*)) {
  memory->is_output = expected.data != memory->before.data;
  memory->label = label;
  memory->expected = expected;
  memory->element_size = element_size;
  memory->value_of = value_of;
}

// Any two NaNs count as equal.
static int is_as_expected(Memory* memory) {
  const Bytes found = allocate(memory->expected.size);
  const size_t size = memory->element_size;
  size_t differing = 0;
  double largest = 0;
  memory->move(memory, found.data, 0);
  for (size_t at = 0; at < found.size; at += size) {
    if (memcmp(found.data + at, memory->expected.data + at, size) == 0) continue;
    const double value = memory->value_of(found.data + at);
    const double wanted = memory->value_of(memory->expected.data + at);
    if (value != value && wanted != wanted) continue;
    const double distance = value > wanted ? value - wanted : wanted - value;
    if (distance > largest || distance != distance) largest = distance;
    if (differing++ < 3) printf("%s[%zu] is %.17g, and not %.17g\n", memory->label, at / size, value, wanted);
  }
  if (differing != 0)
    printf("%zu of %zu values in %s differ, by up to %g\n", differing, found.size / size, memory->label,
           largest);
  return differing == 0;
}
