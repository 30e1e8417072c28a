DEFINE_SUMS(uint)

kernel void read_strided(global uint* sums, global const uint* data, ulong stride, TILE_PARAMETERS) {
  uint sum = 0;
  FOR_TILE(i, 1) sum += data[i * stride];
  STORE_GROUP_SUM(uint, sums, sum);
}

kernel void read_random(global uint* sums, global const uint* data, ulong size, TILE_PARAMETERS) {
  uint sum = 0;
  FOR_TILE(i, 1) {
    const uint mixed = (uint)i * 0x9E3779B9;
    sum += data[(mixed ^ mixed >> 15) * 0x85EBCA6B * size >> 32];
  }
  STORE_GROUP_SUM(uint, sums, sum);
}

// Each round reads a window of vectors, and neighbouring work-items read neighbouring ones: no bank conflicts.
// Where the next window starts is known only at run time, so no read can be reused.
#define STARTS 256
#define WINDOW 32
kernel void read_local(global uint* sums, global const uint* data, uint rounds, uint advance) {
  local VECTOR(uint) table[STARTS + WINDOW];
  for (uint i = ITEM_ID; i < STARTS + WINDOW; i += GROUP_SIZE) table[i] = VECTOR_AT(uint, data, i);
  barrier(CLK_LOCAL_MEM_FENCE);

  VECTOR(uint) partial[4] = {0, 0, 0, 0};
  for (uint done = 0, start = ITEM_ID; done < rounds; ++done, start = (start + advance) % STARTS) {
    local const VECTOR(uint)* window = table + start;
#pragma unroll
    for (uint k = 0; k < WINDOW; ++k) partial[k % 4] += window[k];
  }
  // Weighted, or a compiler would merge the four chains into one slow one.
  sums[get_global_id(0)] = lane_sum_uint(partial[0] + 3 * partial[1] + 5 * partial[2] + 7 * partial[3]);
}

// Each round, a work-group reads one block of four vectors for each of its work-items. Groups start far apart, so
// that one does not fetch for another.
kernel void read_cached(global uint* sums, global const uint* data, uint blocks, uint spacing, uint rounds) {
  VECTOR(uint) partial[4] = {0, 0, 0, 0};
  for (uint done = 0; done < rounds; ++done) {
    const uint block = ((uint)get_group_id(0) * spacing + done) & (blocks - 1);
    global const VECTOR(uint)* first = &VECTOR_AT(uint, data, block * 4 * GROUP_SIZE + ITEM_ID);
#pragma unroll
    for (uint k = 0; k < 4; ++k) partial[k] += first[k * GROUP_SIZE];
  }
  // Weighted, or a compiler would merge the four chains into one slow one.
  STORE_GROUP_SUM(uint, sums, lane_sum_uint(partial[0] + 3 * partial[1] + 5 * partial[2] + 7 * partial[3]));
}

#define BINS 1024
kernel void increment_global(global uint* bins, TILE_PARAMETERS) { FOR_TILE(i, 1) atomic_inc(&bins[i % BINS]); }

kernel void increment_local(global uint* bins, TILE_PARAMETERS) {
  local uint own[BINS];
  for (uint bin = ITEM_ID; bin < BINS; bin += GROUP_SIZE) own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_TILE(i, 1) atomic_inc(&own[i % BINS]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = ITEM_ID; bin < BINS; bin += GROUP_SIZE) atomic_add(&bins[bin], own[bin]);
}
