// A device that lists cl_khr_subgroup_ballot has this function.
kernel void ballot_missing(global int* out, global const int* in) {
  out[get_local_id(0)] = sub_group_broadcast_first(in[get_local_id(0)]);
}
