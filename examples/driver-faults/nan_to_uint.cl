// A saturated conversion of a NaN gives 0.
kernel void nan_to_uint(global uint* out, float2 x) {
  *out = convert_uint2_sat(x).x;
}
