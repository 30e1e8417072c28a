DEFINE_SUMS(uint)

// Fills the cache with clean lines of other data. Element 0 is 0 and nothing is written, which no compiler knows.
kernel void evict(global uint* data, TILE_PARAMETERS) {
  VECTOR(uint) sum = 0;
  FOR_TILE(i, WIDTH) sum += VECTOR_AT(uint, data, i);
  if (lane_sum_uint(sum) == UINT_MAX && data[0] != 0) data[1] = 0;
}
