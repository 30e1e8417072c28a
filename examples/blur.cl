// A box blur. Each work-group stages its tile, with a border of RADIUS, in local memory.
#include "blur.h"

__kernel void blur(__global const float* in, __global float* out, int2 size, __local float* tile) {
  const int2 group = (int2)(get_local_size(0), get_local_size(1));
  const int2 me = (int2)(get_local_id(0), get_local_id(1));
  const int2 corner = (int2)(get_group_id(0), get_group_id(1)) * group;
  const int2 staged = group + 2 * RADIUS;

  for (int y = me.y; y < staged.y; y += group.y) {
    for (int x = me.x; x < staged.x; x += group.x) {
      tile[y * staged.x + x] = pixel(in, corner.x + x - RADIUS, corner.y + y - RADIUS, size);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0;
  for (int y = 0; y <= 2 * RADIUS; ++y) {
    for (int x = 0; x <= 2 * RADIUS; ++x) sum += tile[(me.y + y) * staged.x + me.x + x];
  }
  out[(corner.y + me.y) * size.x + corner.x + me.x] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
}
