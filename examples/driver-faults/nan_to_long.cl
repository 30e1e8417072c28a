// A saturated conversion of a NaN gives 0.
kernel void nan_to_long(global long* out, float x) {
  *out = convert_long_sat(x);
}
