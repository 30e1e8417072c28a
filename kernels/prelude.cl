// What all kernels share. The host defines WIDTH, the lanes of a vector, and CPU_SHAPE, which is 1 where a
// work-group is a single work-item.
#ifndef WIDTH
#define WIDTH 1
#define CPU_SHAPE 0
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Clang warns of each vector that is wider than the processor's registers.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#if WIDTH == 1
#define VECTOR(type) type
#else
#define VECTOR(type) JOIN(type, WIDTH)
#endif
#define VECTOR_AT(type, array, i) (((global VECTOR(type)*)(array))[i])
#define CONVERT(type, vector) JOIN(convert_, VECTOR(type))(vector)

#if CPU_SHAPE
#define MAX_GROUP_SIZE 1
#define ITEM_ID 0
#define GROUP_SIZE 1
#else
#define MAX_GROUP_SIZE 256
#define ITEM_ID ((uint)get_local_id(0))
#define GROUP_SIZE ((uint)get_local_size(0))
#endif

// The kernel's side of Tiles in launch.hpp. FOR_TILE visits this work-item's share of its group's blocks of
// `size` elements, and FOR_TAIL its share of the elements that fill no block.
#define TILE_PARAMETERS ulong n, ulong tile_blocks
#define TILE_BEGIN (get_group_id(0) * tile_blocks)
#define TILE_END(size) min(TILE_BEGIN + tile_blocks, n / (size))
#define FOR_TILE(block, size) \
  for (ulong block = TILE_BEGIN + ITEM_ID, end = TILE_END(size); block < end; block += GROUP_SIZE)
#define FOR_TAIL(element, size)                  \
  if (get_group_id(0) + 1 == get_num_groups(0)) \
    for (ulong element = n - n % (size) + ITEM_ID; element < n; element += GROUP_SIZE)

// A CPU reads a cache line before it overwrites it, unless told that the data will not be needed soon.
#define STORE(target, value) ((target) = (value))
#if CPU_SHAPE && defined(UNCACHED) && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#undef STORE
#define STORE(target, value) __builtin_nontemporal_store(value, &(target))
#endif
#endif

// lane_sum_T adds up a vector. group_sum_T adds over a group of any size, and is right in work-item 0.
#define DEFINE_SUMS(T)                                                    \
  T JOIN(lane_sum_, T)(VECTOR(T) vector) {                                \
    union {                                                               \
      VECTOR(T) whole;                                                    \
      T lanes[WIDTH];                                                     \
    } split = {vector};                                                   \
    T sum = 0;                                                            \
    for (uint lane = 0; lane < WIDTH; ++lane) sum += split.lanes[lane];   \
    return sum;                                                           \
  }                                                                       \
  T JOIN(group_sum_, T)(T sum, local T * scratch) {                       \
    for (uint step = MAX_GROUP_SIZE / 2; step > 0; step /= 2) {           \
      if (ITEM_ID >= step && ITEM_ID < 2 * step) scratch[ITEM_ID] = sum;  \
      barrier(CLK_LOCAL_MEM_FENCE);                                       \
      if (ITEM_ID < step && ITEM_ID + step < GROUP_SIZE) sum += scratch[ITEM_ID + step]; \
    }                                                                     \
    return sum;                                                           \
  }

// Ends a kernel: stores the sum of `value` over this work-group at sums[group].
#define STORE_GROUP_SUM(T, sums, value)                        \
  local T scratch[MAX_GROUP_SIZE];                             \
  const T group_sum = JOIN(group_sum_, T)(value, scratch);     \
  if (ITEM_ID == 0) sums[get_group_id(0)] = group_sum
