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
