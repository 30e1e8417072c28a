// STREAM's kernels, which all take the same parameters, and a write that does nothing else.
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

// What no device can compress, in so few operations that memory stays the limit.
#define SPREAD(index) ((index) * 0x9E3779B9)
#define SCRAMBLED(spread) (((spread) ^ (spread) >> 15) * 0x85EBCA6B)

constant uint16 lane_numbers = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

kernel void write_all(global uint* out, TILE_PARAMETERS) {
  const VECTOR(uint) first = SPREAD(*(constant VECTOR(uint)*)&lane_numbers);
  FOR_TILE(i, WIDTH) STORE(VECTOR_AT(uint, out, i), SCRAMBLED(first + SPREAD((uint)i * WIDTH)));
  FOR_TAIL(i, WIDTH) out[i] = SCRAMBLED(SPREAD((uint)i));
}
