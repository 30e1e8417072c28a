// No work-item passes a barrier before all have reached it, so every read comes before the second stores.
kernel void lost_barrier(global uint* out) {
  local uint tile[8];
  const uint me = get_local_id(0);
  tile[me] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint seen = tile[7 - me];
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[me] = 2;
  out[me] = seen;
}
