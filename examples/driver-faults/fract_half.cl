// The fraction of an infinity is 0.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void fract_half(global float* out, float x) {
  half whole;
  *out = fract((half)x, &whole);
}
