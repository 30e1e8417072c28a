// Counts the values that equal `wanted`, with LOADS vectors under way in each work-item.
DEFINE_SUMS(int)

kernel void count(global int* sums, global const int* restrict values, int wanted, TILE_PARAMETERS) {
  VECTOR(int) lanes = 0;
  const ulong end = TILE_END(WIDTH);
  for (ulong i = TILE_BEGIN + ITEM_ID; i < end; i += LOADS * GROUP_SIZE) {
    VECTOR(int) loaded[LOADS];
    for (uint k = 0; k < LOADS; ++k) {
      loaded[k] = i + k * GROUP_SIZE < end ? VECTOR_AT(int, values, i + k * GROUP_SIZE) : ~wanted;
    }
    for (uint k = 0; k < LOADS; ++k) lanes -= loaded[k] == wanted;  // true is -1 in a vector
  }
  int matches = lane_sum_int(lanes);
  FOR_TAIL(i, WIDTH) matches += values[i] == wanted;
  STORE_GROUP_SUM(int, sums, matches);
}
