// A case for each atomic function on cells of the size of WORD. There are as many cells as work-groups. A local
// cell belongs to one group, and a global one is shared by work-items of all groups.
#ifdef cl_khr_global_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#endif
#ifdef cl_khr_global_int32_extended_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#endif
#ifdef cl_khr_local_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#endif
#ifdef cl_khr_local_int32_extended_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// `statement` leaves in y what the cell held before it.
#define CONTEND(T, Cell, space, condition, statement) \
  volatile Cell* cell = (volatile Cell*)space##_cell; \
  const T x = OPERAND(T, 0)[item];                   \
  T y = OPERAND(T, 1)[item];                         \
  if (condition) statement; \
  ((global T*)olds)[item] = y

// A weak comparison may fail although the cell holds y.
#define RETRIED(call) for (const WORD wanted = y; !call && y == wanted;)

kernel void NAME(uint which, global WORD* olds, global WORD* ends, global const uchar* operands, int is_local) {
  const uint item = get_global_id(0), group = get_group_id(0), cell_count = get_num_groups(0);
  const bool is_first = is_local ? get_local_id(0) == 0 : item < cell_count;
  global WORD* global_cell = ends + item % cell_count;
  local WORD local_cell[1];

  if (get_local_id(0) == 0) *local_cell = OPERAND(WORD, 2)[group];
  barrier(CLK_LOCAL_MEM_FENCE);
  switch (WHICH) { GENERATED }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_local && is_first) ends[group] = *local_cell;
}
