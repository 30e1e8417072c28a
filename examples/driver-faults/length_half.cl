// A length is the root of a sum of squares, and so is never negative.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void length_half(global float* out, float x) {
  *out = length((half)x);
}
