// NVIDIA's tensor cores, through inline PTX. Each four warps add the product of A, of 64 rows, and B, of 128 columns,
// to their sums again and again. A row or a column is 8 words long, whatever numbers of FORMAT they hold.
// WARPS is how many share one instruction. bench_peers compiles this same file as CUDA.
#define FP16 0
#define BF16 1
#define TF32 2
#define INT8 3

#define BLOCKS 16  // of 8 columns
#define STEPS_PER_ROUND 8

#define FOUR(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define FRAGMENT_OF_A "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3])

#define MMA(depth, types, block)                                                                                             \
  __asm__ volatile("mma.sync.aligned.m16n8" depth ".row.col." types " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
                   : FOUR(4 * block)                                                                                         \
                   : FRAGMENT_OF_A, "r"(b[2 * block]), "r"(b[2 * block + 1]))

// OpenCL's compiler targets sm_90, which lacks wgmma. So that line is a comment, until the host edits the PTX.
#ifndef FOR_SM_90A
#define FOR_SM_90A "//sm_90a "
#endif
#define WGMMA_STEP(shape, modifiers)                                                                              \
  "wgmma.mma_async.sync.aligned.m64n128" shape " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17," \
  "%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,"  \
  "%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63}, {%64,%65,%66,%67}, %68, " modifiers ";"
#define EIGHT_TIMES(text) text text text text text text text text
#define WGMMA_ROUND(shape, modifiers)                                                               \
  __asm__ volatile(FOR_SM_90A "wgmma.fence.sync.aligned;" EIGHT_TIMES(WGMMA_STEP(shape, modifiers)) \
                   "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n"            \
                   : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)                              \
                   : FRAGMENT_OF_A, "l"(descriptor))

kernel void multiply_matrices(__global uint* digests, __global const uint* rows, __global const uint* columns,
                              uint rounds) {
  // As PTX deals fragments out: four neighbouring lanes share a line, and each holds a word of either half of it.
  const uint item = get_local_id(0), warp = item / 32, line = item % 32 / 4, word = item % 4;
  uint a[4], b[2 * BLOCKS], sums[4 * BLOCKS] = {0};
#pragma unroll
  for (uint k = 0; k < 4; ++k) a[k] = rows[(16 * warp + 8 * (k % 2) + line) * 8 + 4 * (k / 2) + word];
#pragma unroll
  for (uint k = 0; k < 2 * BLOCKS; ++k) b[k] = columns[(8 * (k / 2) + line) * 8 + 4 * (k % 2) + word];

  local uint shared_b[2 * BLOCKS][32] __attribute__((aligned(128)));
  if (WARPS == 1) {
#pragma unroll 1
    for (uint step = 0; step < rounds * STEPS_PER_ROUND; ++step) {
#pragma unroll
      for (uint block = 0; block < BLOCKS; ++block) {
        if (FORMAT == FP16) MMA("k16", "f32.f16.f16.f32", block);
        if (FORMAT == BF16) MMA("k16", "f32.bf16.bf16.f32", block);
        if (FORMAT == TF32) MMA("k8", "f32.tf32.tf32.f32", block);
        if (FORMAT == INT8) MMA("k32", "s32.s8.s8.s32", block);
      }
    }
  } else {
    // wgmma takes B from local memory, where a warp's fragments, one after another, are just the layout it wants.
#pragma unroll
    for (uint k = 0; k < 2 * BLOCKS; ++k) {
      if (warp == 0) shared_b[k][item] = b[k];
    }
    __asm__ volatile(FOR_SM_90A "fence.proxy.async;\n" ::: "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    // In units of 16 bytes: the address, the way to a block's second half, and the way to the next block.
    const ulong descriptor = ((ulong)shared_b / 16 & 0x3FFF) | 8UL << 16 | 16UL << 32;
#pragma unroll 1
    for (uint done = 0; done < rounds; ++done) {
      if (FORMAT == FP16) WGMMA_ROUND("k16.f32.f16.f16", "1, 1, 1, 0");
      if (FORMAT == BF16) WGMMA_ROUND("k16.f32.bf16.bf16", "1, 1, 1, 0");
      if (FORMAT == TF32) WGMMA_ROUND("k8.f32.tf32.tf32", "1, 1, 1");
      if (FORMAT == INT8) WGMMA_ROUND("k32.s32.s8.s8", "1");
    }
  }

  uint digest = 0;
#pragma unroll
  for (uint k = 0; k < 4 * BLOCKS; ++k) digest = 31 * digest + (FORMAT == INT8 ? sums[k] : (uint)(int)as_float(sums[k]));
  digests[get_global_id(0)] = digest;
}
