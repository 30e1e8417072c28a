// A saturated conversion of a NaN gives 0.
kernel void float_nan_to_integer(global int* out, float x) {
  *out = convert_int_sat(x);
}
