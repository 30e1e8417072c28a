// Any value but 0 is true, so the result is whether the sub-group has an odd number of work-items.
kernel void logical_xor(global int* out, global const int* in) {
  const int is_odd = sub_group_non_uniform_reduce_logical_xor(in[get_local_id(0)]) != 0;
  out[get_local_id(0)] = is_odd == get_sub_group_size() % 2;
}
