// normalize takes an infinite element as 1 with its sign, and then scales the vector to a length of 1.
kernel void normalize_infinite(global float* out, float4 x) {
  *out = normalize(x).x;
}
