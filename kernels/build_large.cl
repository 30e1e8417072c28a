// Real work for an optimiser: a bitonic sorting network that unrolls to 672 exchanges between 64 registers.
#define VALUES 64

kernel void sort_network(global uint* out) {
  uint values[VALUES];
  uint state = get_global_id(0) + NONCE;
#pragma unroll
  for (uint i = 0; i < VALUES; ++i) {
    state = state * 1664525 + 1013904223;
    values[i] = (state ^ state >> 15) >> 1;
  }

#pragma unroll
  for (uint stage = 1; stage <= 6; ++stage) {
#pragma unroll
    for (uint pass = 6; pass > 0; --pass) {
#pragma unroll
      for (uint i = 0; i < VALUES; ++i) {
        const uint partner = i ^ 1 << (pass - 1);
        if (pass > stage || partner < i) continue;
        // Intel's CPU runtime 2026.2 crashes on this many min and max.
        const uint gap = values[i] - values[partner], negative_gap = gap * (gap >> 31);
        const uint low = values[partner] + negative_gap, high = values[i] - negative_gap;
        const bool ascends = (i >> stage & 1) == 0;
        values[i] = ascends ? low : high;
        values[partner] = ascends ? high : low;
      }
    }
  }

  uint digest = 0;
#pragma unroll
  for (uint i = 0; i < VALUES; ++i) digest = digest * 31 + values[i];
  out[get_global_id(0)] = digest >> 1;
}
