// STREAM's kernels, which all take the same parameters.
DEFINE_SUMS(float)

#define STREAM_PARAMETERS \
  global float *restrict out, global const float *restrict a, global const float *restrict b, float factor, TILE_PARAMETERS
#define A VECTOR_AT(float, a, i)
#define B VECTOR_AT(float, b, i)
#define OUT VECTOR_AT(float, out, i)

kernel void stream_copy(STREAM_PARAMETERS) {
  FOR_TILE(i, WIDTH) STORE(OUT, A);
  FOR_TAIL(i, WIDTH) out[i] = a[i];
}

kernel void stream_scale(STREAM_PARAMETERS) {
  FOR_TILE(i, WIDTH) STORE(OUT, factor * A);
  FOR_TAIL(i, WIDTH) out[i] = factor * a[i];
}

kernel void stream_sum(STREAM_PARAMETERS) {
  FOR_TILE(i, WIDTH) STORE(OUT, A + B);
  FOR_TAIL(i, WIDTH) out[i] = a[i] + b[i];
}

kernel void stream_triad(STREAM_PARAMETERS) {
  FOR_TILE(i, WIDTH) STORE(OUT, A + factor * B);
  FOR_TAIL(i, WIDTH) out[i] = a[i] + factor * b[i];
}

kernel void stream_dot(global float* sums, global const float* a, global const float* b, TILE_PARAMETERS) {
  VECTOR(float) lanes = 0;
  FOR_TILE(i, WIDTH) lanes += A * B;
  float sum = lane_sum_float(lanes);
  FOR_TAIL(i, WIDTH) sum += a[i] * b[i];
  STORE_GROUP_SUM(float, sums, sum);
}
