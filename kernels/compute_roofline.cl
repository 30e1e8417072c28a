// Reads each element once, and feeds it into STEPS multiply-adds. `factor` is 1, so the sum is STEPS times the data's.
DEFINE_SUMS(float)

#define CHAINS 8

kernel void roofline(global float* sums, global const float* data, float factor, TILE_PARAMETERS) {
  VECTOR(float) chains[CHAINS];
#pragma unroll
  for (uint k = 0; k < CHAINS; ++k) chains[k] = (float)k * (factor - 1);  // zeros that no compiler can merge

  FOR_TILE(i, WIDTH) {
    const VECTOR(float) value = VECTOR_AT(float, data, i);
#pragma unroll
    for (uint step = 0; step < STEPS; ++step) chains[step % CHAINS] = chains[step % CHAINS] * factor + value;
  }

#pragma unroll
  for (uint k = 1; k < CHAINS; ++k) chains[0] += chains[k];
  float sum = lane_sum_float(chains[0]);
  FOR_TAIL(i, WIDTH) sum += STEPS * data[i];
  STORE_GROUP_SUM(float, sums, sum);
}
