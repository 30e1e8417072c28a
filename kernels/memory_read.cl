// A read that does nothing else, with LOADS vectors under way in each work-item.
DEFINE_SUMS(uint)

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
