// A barrier may stand in a branch that the whole group takes, and work-items may part ways after it.
kernel void branch_after_barrier(global uint* out, global const uint* in) {
  const uint me = get_local_id(0);
  uint value = 0;
  if (in[0]) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 4) value = 9 - me;
  }
  ulong sum = value;
  for (uint i = 0; i < 5; ++i) sum *= 3;
  out[get_global_id(0)] = sum;
}
