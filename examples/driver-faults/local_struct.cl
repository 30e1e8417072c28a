// Local memory may hold structs with vectors in them.
typedef struct { uint a; uint4 b; uint c; } Record;
kernel void local_struct(global ulong* out) {
  local Record tile[8];
  const uint me = get_local_id(0);
  tile[me] = (Record){1, (uint4)(1), me % 9 + 274};
  barrier(CLK_LOCAL_MEM_FENCE);
  ulong sum = (ulong)tile[me].a + tile[me].b.x + tile[me].b.y + tile[me].b.z + tile[me].b.w;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < 8; i += 8) sum = tile[i].a;
  out[me] = sum;
}
