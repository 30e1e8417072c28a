// The fraction of -0 is -0.
kernel void fract_zero_sign(global int* out, float x) {
  float whole;
  *out = signbit(fract(-x, &whole));
}
