DEFINE_SUMS(int)

kernel void count(global int* sums, global const int* values, int wanted, TILE_PARAMETERS) {
  VECTOR(int) lanes = 0;
  FOR_TILE(i, WIDTH) lanes -= VECTOR_AT(int, values, i) == wanted;  // true is -1 in a vector
  int matches = lane_sum_int(lanes);
  FOR_TAIL(i, WIDTH) matches += values[i] == wanted;
  STORE_GROUP_SUM(int, sums, matches);
}
