// normalize takes an infinite element as 1 with its sign, and then scales the vector to a length of 1.
kernel void normalize_pair(global float* out, float2 x) {
  *out = normalize(x).x;
}
