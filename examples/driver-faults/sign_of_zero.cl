// The sign of -0 is -0.
kernel void sign_of_zero(global int* out, float x) {
  *out = signbit(sign(-x));
}
