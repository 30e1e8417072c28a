// mad_sat clamps x * y + z to the range of its type.
kernel void mad_sat_overflow(global long* out, long x, long y, long z) {
  *out = mad_sat(x, y, z);
}
