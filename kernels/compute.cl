// Chains of multiply-adds in type T. The host picks the step, and works out where every chain must end.
#if WIDTH == 1
#define UNSIGNED(x) (uint)(x)  // a small scalar would become an int, and overflow
#else
#define UNSIGNED(x) (x)
#endif

// These count their steps exactly, since `one` is 1: which the compiler cannot know. With a third operand, a GPU's
// registers could not keep up in fp64.
#define COUNTING(x, other) (x * one + one)
#define COUNTING_24(x, other) mad24(x, one, one)
#define COUNTING_MIXED(x, other) (CONVERT(float, CONVERT(half, x)) * one + one)

// Linear steps in wrapping integers could be merged into one. These cannot, and they never forget their past.
#define SQUARING(x, other) (UNSIGNED(other) * other + x)
#define SQUARING_DOT(x, other) (dot(as_uchar4(other), as_uchar4(other)) + x)

DEFINE_SUMS(uint)

// Work-items share STARTS sets of seeds. PAIRS pairs of independent chains keep the pipelines full.
kernel void multiply_add(global uint* sums, global const int* seeds, int scalar_one, uint rounds) {
  const VECTOR(T) one = (T)scalar_one;
  const uint start = get_global_id(0) % STARTS;
  VECTOR(T) a[PAIRS], b[PAIRS];
#pragma unroll
  for (uint k = 0; k < PAIRS; ++k) {
    a[k] = CONVERT(T, VECTOR_AT(int, seeds, start * PAIRS + k));
    b[k] = CONVERT(T, VECTOR_AT(int, seeds, (STARTS + start) * PAIRS + k));
  }

#pragma unroll 1
  for (uint done = 0; done < rounds; ++done) {
#pragma unroll
    for (uint step = 0; step < STEPS_PER_ROUND; ++step) {
#pragma unroll
      for (uint k = 0; k < PAIRS; ++k) a[k] = STEP(a[k], b[k]);
#pragma unroll
      for (uint k = 0; k < PAIRS; ++k) b[k] = STEP(b[k], a[k]);
    }
  }

  VECTOR(uint) sum = 0;
#pragma unroll
  for (uint k = 0; k < PAIRS; ++k) sum += CONVERT(uint, CONVERT(int, a[k])) + CONVERT(uint, CONVERT(int, b[k]));
  sums[get_global_id(0)] = lane_sum_uint(sum);
}
