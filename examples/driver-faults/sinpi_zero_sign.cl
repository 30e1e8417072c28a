// sinpi of a positive integer is +0, and so is cospi of any integer plus a half.
kernel void sinpi_zero_sign(global int* out, float x) {
  out[0] = signbit(sinpi(x));
  out[1] = signbit(cospi(x / 2));
}
