// tanpi of an even integer is a zero with that sign, and of an odd one with the other sign.
kernel void tanpi_zero_sign(global int* out, float x) {
  out[0] = signbit(tanpi(-2 * x));
  out[1] = signbit(tanpi(x));
}
