// The second result is the sign of the gamma function, which is 6 at 4 and negative at -0.5.
kernel void lgamma_r_sign(global int* out, float2 x) {
  lgamma_r(x.x, out);
  lgamma_r(x.y, out + 1);
}
