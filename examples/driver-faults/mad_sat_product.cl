// mad_sat gives x * y + z wherever that fits its type.
kernel void mad_sat_product(global long* out, long x, long y, long z) {
  *out = mad_sat(x, y, z);
}
