// Reads each element once, and feeds it into STEPS multiply-adds. `factor` is 1, so the sum is STEPS times the data's.
DEFINE_SUMS(float)

#define CHAINS 8
#define STEP(k) \
  if (k < STEPS) chains[k] = chains[k] * factor + value;

// ROUNDS of a step in each chain, written out: llvmpipe ignores a pragma, and ends all loops after 65,535 rounds.
#define TIMES_1(code) code
#define TIMES_2(code) code code
#define TIMES_4(code) TIMES_2(code code)
#define TIMES_8(code) TIMES_4(code code)
#define TIMES_16(code) TIMES_8(code code)
#define TIMES_32(code) TIMES_16(code code)
#define TIMES_64(code) TIMES_32(code code)

// The data is random bits, which no device can compress. Two of them choose among 2, 3, 4 and 6.
#define NUMBER_IN(type, bits) JOIN(as_, type)(((bits) & 0x00C00000) | 0x40000000)

kernel void roofline(global float* sums, global const uint* data, float factor, TILE_PARAMETERS) {
  VECTOR(float) chains[CHAINS];
#pragma unroll
  for (uint k = 0; k < CHAINS; ++k) chains[k] = (float)k * (factor - 1);  // zeros that no compiler can merge

  FOR_TILE(i, WIDTH) {
    const VECTOR(float) value = NUMBER_IN(VECTOR(float), VECTOR_AT(uint, data, i));
    JOIN(TIMES_, ROUNDS)(STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7))
  }

#pragma unroll
  for (uint k = 1; k < CHAINS; ++k) chains[0] += chains[k];
  float sum = lane_sum_float(chains[0]);
  FOR_TAIL(i, WIDTH) sum += STEPS * NUMBER_IN(float, data[i]);
  STORE_GROUP_SUM(float, sums, sum);
}
