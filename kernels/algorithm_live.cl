// Stirs VALUES vectors that are all live from start to end. A step is two cheap operations, so each value that
// the compiler keeps in memory costs more than the work on it. The group's size is not declared, as in most
// programs: how many registers a compiler then allows itself is what changes between versions.
kernel void live_values(global VECTOR(uint)* digests, global const VECTOR(uint)* seeds, uint count,
                        uint rounds) {
  const uint item = GLOBAL_ID(0);
  if (item >= count) return;
  VECTOR(uint) values[VALUES];
  values[0] = seeds[item];
  UNROLLED(i, VALUES - 1) values[i + 1] = values[i] * 1664525 + 1013904223;

  for (uint round = 0; round < rounds; ++round) {
    UNROLLED(i, VALUES) values[i] = (values[i] ^ values[(i + 1) % VALUES]) + values[(i + 3) % VALUES];
  }

  VECTOR(uint) digest = 0;
  UNROLLED(i, VALUES) digest = digest * 31 + values[i];
  digests[item] = digest;
}
