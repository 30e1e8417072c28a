// A barrier may stand in a branch that the whole group takes.
kernel void barrier_in_branch(global ulong* out, global const uint* in) {
  local uint tile[8];
  const uint me = get_local_id(0);
  if (in[0]) {
    tile[7 - me] = me;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = tile[7 - me];
}
