// Each lane of a vector is worked out by itself, and sin is within 4 ulp.
kernel void sin_beside_huge(global float* out, float2 x) {
  *out = sin(x).x;
}
