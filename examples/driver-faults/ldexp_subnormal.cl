// ldexp is correctly rounded. This x times 2^-129 is 61,203.4 of the smallest subnormal.
kernel void ldexp_subnormal(global uint* out, float x, int k) {
  *out = as_uint(ldexp((float4)x, k).y);
}
