// With cl_khr_fp16, the work-group functions take halves.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void broadcast_half(global float* out, global const float* in) {
  out[get_local_id(0)] = work_group_broadcast((half)in[get_local_id(0)], 2);
}
