// step is 0 if x is below the edge, and 1 otherwise. Nothing is below a NaN.
kernel void step_nan(global float* out, float2 edge, float2 x) {
  *out = step(edge, x).x;
}
