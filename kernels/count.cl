DEFINE_SUMS(int)

// Adds the matches to a running total, which saves the command that would reset it. Each group adds 1 more, so
// that a lost group shows even if it had no match.
kernel void count(global const int* values, int wanted, global uint* total, TILE_PARAMETERS) {
  VECTOR(int) lanes = 0;
  FOR_TILE(i, WIDTH) lanes -= VECTOR_AT(int, values, i) == wanted;  // true is -1 in a vector
  int matches = lane_sum_int(lanes);
  FOR_TAIL(i, WIDTH) matches += values[i] == wanted;

  local int scratch[MAX_GROUP_SIZE];
  matches = group_sum_int(matches, scratch);
  if (ITEM_ID == 0) atomic_add(total, (uint)matches + 1);
}
