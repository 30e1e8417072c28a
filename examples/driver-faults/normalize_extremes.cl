// normalize takes an infinite element as 1 with its sign and any other as 0, and then scales the vector to a length of 1.
kernel void normalize_extremes(global float* out, float4 x) {
  *out = normalize(x.xyz).y;
}
