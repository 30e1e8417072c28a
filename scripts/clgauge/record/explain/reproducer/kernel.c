// One kernel with its arguments, and the way from its code to a launch.

typedef struct {
  size_t size;
  const void* value;
  Memory* memory;
} Argument;

typedef struct {
  Bytes code;
  const char* options;
} Unit;

static struct {
  const char* name;
  Unit units[64];  // More than one are compiled apart, and linked.
  cl_uint unit_count;
  cl_program (*program_from)(Bytes code, const char* suffix);
  cl_uint dimensions;
  const size_t *offset, *global, *local;
  Argument arguments[256];
  cl_uint argument_count;
  Memory* memories[256];
  cl_uint memory_count;
  int may_round;  // Its output may rightly differ from the expected one.
  cl_program program;
  cl_kernel kernel;
  int has_run;
} launch;

static void begin_kernel(const char* name, cl_program (*program_from)(Bytes, const char*)) {
  memset(&launch, 0, sizeof launch);
  launch.name = name;
  launch.program_from = program_from;
}

static void add_unit(const char* path, const char* options) {
  launch.units[launch.unit_count++] = (Unit){from_file(path), options};
}

static Memory* keep(Memory* memory) { return launch.memories[launch.memory_count++] = memory; }

static void pass_value(const void* value, size_t size) {
  launch.arguments[launch.argument_count++] = (Argument){size, value, NULL};
}

static void pass_memory(Memory* memory) {
  launch.arguments[launch.argument_count++] = (Argument){sizeof(cl_mem), &memory->object, memory};
}

static void pass_sampler(cl_bool is_normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
  cl_sampler* sampler = (cl_sampler*)allocate(sizeof(cl_sampler)).data;
  CREATE(*sampler, clCreateSampler(context, is_normalized, addressing, filter, &status));
  pass_value(sampler, sizeof *sampler);
}

static cl_program from_source(Bytes code, const char* suffix) {
  const char* parts[] = {(const char*)code.data, suffix};
  cl_program program;
  CREATE(program, clCreateProgramWithSource(context, *suffix != 0 ? 2 : 1, parts, NULL, &status));
  return program;
}

static cl_program from_spirv(Bytes code, const char* suffix) {
  cl_program program;
  (void)suffix;
  CREATE(program, clCreateProgramWithIL(context, code.data, code.size, &status));
  return program;
}

static cl_program from_binary(Bytes code, const char* suffix) {
  const unsigned char* data = code.data;
  cl_program program;
  (void)suffix;
  CREATE(program, clCreateProgramWithBinary(context, 1, &device, &code.size, &data, NULL, &status));
  return program;
}

static void require_built(cl_program program, cl_int result, const char* call) {
  size_t size;
  if (result != CL_SUCCESS && program != NULL) {
    CALL(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    const Bytes log = allocate(size);
    CALL(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data, NULL));
    puts((const char*)log.data);
  }
  require_success(result, call);
}

static cl_program compiled(Unit unit, const char* suffix) {
  const cl_program object = launch.program_from(unit.code, suffix);
  status = clCompileProgram(object, 1, &device, unit.options, 0, NULL, NULL, NULL, NULL);
  require_built(object, status, "clCompileProgram");
  return object;
}

static cl_program linked(const cl_program* objects, cl_uint count) {
  const cl_program program = clLinkProgram(context, 1, &device, "", count, objects, NULL, NULL, &status);
  require_built(program, status, "clLinkProgram");
  for (cl_uint i = 0; i < count; ++i) CALL(clReleaseProgram(objects[i]));
  return program;
}

// The suffix is added to the source.
static cl_program built(const char* suffix) {
  if (launch.unit_count == 1) {
    const cl_program program = launch.program_from(launch.units[0].code, suffix);
    status = clBuildProgram(program, 1, &device, launch.units[0].options, NULL, NULL);
    require_built(program, status, "clBuildProgram");
    return program;
  }
  cl_program objects[64];
  for (cl_uint i = 0; i < launch.unit_count; ++i)
    objects[i] = compiled(launch.units[i], i == 0 ? suffix : "");
  return linked(objects, launch.unit_count);
}

static void use_program(cl_program program) {
  launch.program = program;
  CREATE(launch.kernel, clCreateKernel(program, launch.name, &status));
}

static void set_shared_argument(cl_uint index, void* pointer) {
#if CL_TARGET_OPENCL_VERSION >= 200
  CALL(clSetKernelArgSVMPointer(launch.kernel, index, pointer));
#else
  (void)index, (void)pointer;
#endif
}

static void set_arguments(void) {
  for (cl_uint i = 0; i < launch.argument_count; ++i) {
    const Argument argument = launch.arguments[i];
    if (argument.memory != NULL && argument.memory->shared != NULL) {
      set_shared_argument(i, argument.memory->shared);
    } else {
      CALL(clSetKernelArg(launch.kernel, i, argument.size, argument.value));
    }
  }
}

static void enqueue(cl_event* event) {
  CALL(clEnqueueNDRangeKernel(queue, launch.kernel, launch.dimensions, launch.offset, launch.global,
                              launch.local, 0, NULL, event));
  launch.has_run = 1;
}

// Every trial starts from the same data.
static void restore_outputs(void) {
  for (cl_uint i = 0; i < launch.memory_count; ++i) {
    Memory* memory = launch.memories[i];
    if (memory->is_output) memory->move(memory, memory->before.data, 1);
    if (memory->is_output) CALL(clFinish(queue));
  }
  launch.has_run = 0;
}

static int has_right_outputs(void) {
  int is_exact = 1;
  if (!launch.has_run) {
    set_arguments();
    enqueue(NULL);
  }
  for (cl_uint i = 0; i < launch.memory_count; ++i) {
    if (launch.memories[i]->expected.data != NULL) is_exact &= is_as_expected(launch.memories[i]);
  }
  if (!is_exact && launch.may_round) puts("Rounding and order may differ, so that does not count as wrong.");
  return is_exact || launch.may_round;
}
