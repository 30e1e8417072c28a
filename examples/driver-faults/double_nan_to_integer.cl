// A saturated conversion of a NaN gives 0.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void double_nan_to_integer(global int* out, double x) {
  *out = convert_int_sat(x);
}
