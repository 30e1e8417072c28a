// work_group_all is true if no predicate is 0.
kernel void work_group_all(global int* out, global const int* in) {
  out[get_local_id(0)] = work_group_all(in[get_local_id(0)]) != 0;
}
