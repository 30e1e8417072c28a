// Chains of multiply-adds in type T. The host picks the step, and works out where every chain must end.

// These count their steps exactly, since `one` is 1: which the compiler cannot know. With a third operand, a GPU's
// registers could not keep up in fp64.
#define COUNTING(x, other) (x * one + one)
#define COUNTING_24(x, other) mad24(x, one, one)
#define COUNTING_MIXED(x, other) (CONVERT(float, CONVERT(half, x)) * one + one)

// Linear steps in wrapping integers could be merged into one. These cannot, and they never forget their past.
#if WIDTH == 1
#define SQUARING(x, other) ((uint)other * other + x)  // a small scalar would become an int, and overflow
#else
#define SQUARING(x, other) (other * other + x)
#endif
#define SQUARING_DOT(x, other) (dot_4x8packed_uu_uint(other, other) + x)  // dot(uchar4, uchar4) is optional
#define MULTIPLYING(x, other) (x * other + (one + one))                   // a 64-bit square saves one product in three

#ifdef DP4A
uint add_squares(uint x, uint other) {
  __asm__("dp4a.u32.u32 %0, %1, %1, %0;" : "+r"(x) : "r"(other));
  return x;
}
#define SQUARING_DP4A(x, other) add_squares(x, other)
#endif

// A chain, and its ways from seeds and to the words that are checked.
#ifdef F16X2
typedef uint Chain;  // two halves

Chain chain_from(int2 seeds) {
  Chain x;
  __asm__("{ .reg .b16 a, b; cvt.rn.f16.s32 a, %1; cvt.rn.f16.s32 b, %2; mov.b32 %0, {a, b}; }"
          : "=r"(x)
          : "r"(seeds.x), "r"(seeds.y));
  return x;
}

uint2 words_of(Chain x) {
  uint low, high;
  __asm__("{ .reg .b16 a, b; mov.b32 {a, b}, %2; cvt.rni.s32.f16 %0, a; cvt.rni.s32.f16 %1, b; }"
          : "=r"(low), "=r"(high)
          : "r"(x));
  return (uint2)(low, high);
}

Chain fma_f16x2(Chain x, Chain one) {
  __asm__("fma.rn.f16x2 %0, %0, %1, %1;" : "+r"(x) : "r"(one));
  return x;
}
#define COUNTING_F16X2(x, other) fma_f16x2(x, one)

// Were its halves known to be equal, one would stand for both, which only half of Hopper's pipelines can do.
#define one_from(scalar) ((scalar) * 0x3C003C00)
#else
typedef VECTOR(T) Chain;
#define chain_from(seeds) CONVERT(T, seeds)
#define one_from(scalar) ((T)(scalar))
#ifdef INT64
#define words_of(x) CONVERT(uint, x ^ x >> 32)  // or a compiler would work out the low halves alone
#else
#define words_of(x) CONVERT(uint, CONVERT(int, x))
#endif
#endif

DEFINE_SUMS(uint)

// Work-items share STARTS sets of seeds. PAIRS pairs of independent chains keep the pipelines full.
kernel void multiply_add(global uint* sums, global const int* seeds, int scalar_one, uint rounds) {
  const Chain one = one_from(scalar_one);
  const uint start = get_global_id(0) % STARTS;
  Chain a[PAIRS], b[PAIRS];
#pragma unroll
  for (uint k = 0; k < PAIRS; ++k) {
    a[k] = chain_from(VECTOR_AT(int, seeds, start * PAIRS + k));
    b[k] = chain_from(VECTOR_AT(int, seeds, (STARTS + start) * PAIRS + k));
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
  for (uint k = 0; k < PAIRS; ++k) sum += words_of(a[k]) + words_of(b[k]);
  sums[get_global_id(0)] = lane_sum_uint(sum);
}
