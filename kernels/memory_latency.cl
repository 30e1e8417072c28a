// One work-item, whose every load waits for the one before.
kernel void chase(global uint* end, global const uint* next, uint start, uint hops) {
  uint place = start;
  for (uint hop = 0; hop < hops; ++hop) place = next[place];
  *end = place;
}
