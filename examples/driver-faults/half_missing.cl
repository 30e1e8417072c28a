// With cl_khr_fp16, ldexp takes a vector of halves and one int.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void half_missing(global float* out, float x, int k) {
  *out = ldexp((half2)(half)x, k).x;
}
