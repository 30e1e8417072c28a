// The pull of all bodies on each of the first `targets`, with the potential in w. A body's w is its mass.
kernel __attribute__((GROUP_IN_LINE)) void nbody(global float4* pulls, global const float4* bodies, uint count,
                                                 uint targets, float softening) {
  local float4 tile[TILE];
  const uint target = GLOBAL_ID(0);
  const float3 place = bodies[min(target, targets - 1)].xyz;
  float4 pull = 0;

  for (uint first = 0; first < count; first += TILE) {
    const uint size = min((uint)TILE, count - first);
    FOR_SHARE(i, size) tile[i] = bodies[first + i];
    barrier(CLK_LOCAL_MEM_FENCE);

    // Summed by tiles, which keeps the rounding small enough to check closely.
    float4 of_tile = 0;
    for (uint i = 0; i < size; ++i) {
      const float3 way = tile[i].xyz - place;
      const float nearness = rsqrt(way.x * way.x + way.y * way.y + way.z * way.z + softening);
      const float potential = tile[i].w * nearness;
      of_tile += (float4)(way * (potential * nearness * nearness), potential);
    }
    pull += of_tile;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (target < targets) pulls[target] = pull;
}
