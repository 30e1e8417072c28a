// mad_sat gives x * y + z wherever that fits its type.
kernel void mad_sat_vector(global int* out, int2 x, int2 y, int2 z) {
  *out = mad_sat(x, y, z).y;
}
