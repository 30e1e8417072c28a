// Copies the input to each slot of the output, in another way each time. All arrays are used from their second
// element on, so that no vector is aligned.
typedef GENERATED T;
#define MAX_GROUP 96

#define COPY_VECTORS(width)                                                   \
  if (item < LANES / width) {                                                 \
    T own[1 + width];                                                         \
    vstore##width(vload##width(item, in), 0, own + 1);                        \
    vstore##width(vload##width(0, own + 1), 0, stretch);                      \
    vstore##width(vload##width(0, stretch), item, out);                       \
    vstore##width(vload##width(item, constant_input + 1), item, out + LANES); \
  }                                                                           \
  out += 2 * LANES

kernel void copy_all_ways(global T* output, global const T* input, constant T* constant_input) {
  const size_t item = get_global_id(0), me = get_local_id(0), size = get_local_size(0);
  const size_t group = get_group_id(0), groups = get_num_groups(0), first = group * size;
  global T* out = output + 1;
  global const T* in = input + 1;
  local T stretches[1 + 16 * MAX_GROUP], tiles[4][MAX_GROUP];
  local T* stretch = stretches + 1 + 16 * me;

  prefetch(in + item, 1);
  COPY_VECTORS(2);
  COPY_VECTORS(3);
  COPY_VECTORS(4);
  COPY_VECTORS(8);
  COPY_VECTORS(16);

  const size_t spread = group + me * groups;
  tiles[1][me] = in[item];
  tiles[3][me] = in[spread];
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t events[4] = {async_work_group_copy(tiles[0], in + first, size, 0),
                       async_work_group_copy(out + LANES + first, tiles[1], size, 0),
                       async_work_group_strided_copy(tiles[2], in + group, size, groups, 0),
                       async_work_group_strided_copy(out + 3 * LANES + group, tiles[3], size, groups, 0)};
  wait_group_events(4, events);
  out[item] = tiles[0][me];
  out[2 * LANES + spread] = tiles[2][me];
}
