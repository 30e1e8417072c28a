// Reads that do nothing else: from global memory, from local memory and from the caches.
DEFINE_SUMS(uint)

// The vectors under way in each work-item. With one at a time, a GPU leaves its memory idle. A CPU reads ahead by itself.
#define LOADS (CPU_SHAPE || WIDTH > 8 ? 1 : 8 / WIDTH)

// After the last of the tiles, further groups start over. In one dimension, since a device may walk two in blocks,
// and would then find a tile in its cache.
kernel void read_all(global uint* sums, global const uint* data, uint tiles, TILE_PARAMETERS) {
  VECTOR(uint) lanes = 0;
  const uint tile = (uint)get_group_id(0) % tiles;
  const ulong begin = tile * tile_blocks, end = min(begin + tile_blocks, n / WIDTH);
  for (ulong i = begin + ITEM_ID; i < end; i += LOADS * GROUP_SIZE) {
    VECTOR(uint) loaded[LOADS];
    for (uint k = 0; k < LOADS; ++k) {
      loaded[k] = i + k * GROUP_SIZE < end ? VECTOR_AT(uint, data, i + k * GROUP_SIZE) : 0;
    }
    for (uint k = 0; k < LOADS; ++k) lanes += loaded[k];
  }
  uint sum = lane_sum_uint(lanes);
  if (tile + 1 == tiles) {
    for (ulong i = n - n % WIDTH + ITEM_ID; i < n; i += GROUP_SIZE) sum += data[i];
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
