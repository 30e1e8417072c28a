// NVIDIA's tensor cores, through inline PTX. Each four warps add the product of A, of 64 rows, and B, of 128 columns,
// to their sums again and again. A row or a column is 8 words long, whatever numbers they hold. One kernel has all
// formats, since each build is dear. bench_peers compiles this same file as CUDA.
enum Format { fp16, bf16, tf32, s8 };

#define BLOCKS 16  // of 8 columns
#define STEPS_PER_ROUND 8

#define REPEAT(times) _Pragma("unroll 1") for (uint done = 0; done < (times); ++done)
#define UNROLLED(k, count) _Pragma("unroll") for (uint k = 0; k < (count); ++k)

#define FOUR_SUMS(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define SIXTEEN_SUMS(i) FOUR_SUMS(i), FOUR_SUMS(i + 4), FOUR_SUMS(i + 8), FOUR_SUMS(i + 12)
#define FRAGMENT_OF_A "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3])

// One warp multiplies its 16 rows by one block.
#define ALL_BY_MMA(depth, types)                                       \
  REPEAT(rounds * STEPS_PER_ROUND) UNROLLED(block, BLOCKS)             \
  __asm__ volatile("mma.sync.aligned.m16n8" depth ".row.col." types    \
                   " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
                   : FOUR_SUMS(4 * block)                              \
                   : FRAGMENT_OF_A, "r"(b[2 * block]), "r"(b[2 * block + 1]))

// OpenCL's compiler targets sm_90, which lacks wgmma. So that line is a comment, until the host edits the PTX.
#ifndef FOR_SM_90A
#define FOR_SM_90A "//sm_90a "
#endif

// Four warps make the whole product.
#define WGMMA(shape, modifiers)                                                                                    \
  "wgmma.mma_async.sync.aligned.m64n128" shape " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17," \
  "%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,"  \
  "%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63}, {%64,%65,%66,%67}, %68, " modifiers ";"
#define EACH_STEP(text) text text text text text text text text
#define ALL_BY_WGMMA(shape, modifiers)                                                        \
  REPEAT(rounds)                                                                              \
  __asm__ volatile(FOR_SM_90A "wgmma.fence.sync.aligned;" EACH_STEP(WGMMA(shape, modifiers))  \
                   "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n"      \
                   : SIXTEEN_SUMS(0), SIXTEEN_SUMS(16), SIXTEEN_SUMS(32), SIXTEEN_SUMS(48)    \
                   : FRAGMENT_OF_A, "l"(descriptor))

kernel void multiply_matrices(__global uint* digests, __global const uint* rows, __global const uint* columns,
                              uint format, uint warps, uint rounds) {
  // As PTX deals fragments out: four neighbouring lanes share a line, and each holds a word of either half of it.
  const uint item = get_local_id(0), warp = item / 32, line = item % 32 / 4, word = item % 4;
  uint a[4], b[2 * BLOCKS], sums[4 * BLOCKS] = {0};
  UNROLLED(k, 4) a[k] = rows[(16 * warp + 8 * (k % 2) + line) * 8 + 4 * (k / 2) + word];
  UNROLLED(k, 2 * BLOCKS) b[k] = columns[(8 * (k / 2) + line) * 8 + 4 * (k % 2) + word];

  local uint shared_b[2 * BLOCKS][32] __attribute__((aligned(128)));
  if (warps == 1) {
    if (format == fp16) ALL_BY_MMA("k16", "f32.f16.f16.f32");
    else if (format == bf16) ALL_BY_MMA("k16", "f32.bf16.bf16.f32");
    else if (format == tf32) ALL_BY_MMA("k8", "f32.tf32.tf32.f32");
    else ALL_BY_MMA("k32", "s32.s8.s8.s32");
  } else {
    // wgmma takes B from local memory, where a warp's fragments, one after another, are just the layout it wants.
    if (warp == 0) UNROLLED(k, 2 * BLOCKS) shared_b[k][item] = b[k];
    __asm__ volatile(FOR_SM_90A "fence.proxy.async;\n" ::: "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    // In units of 16 bytes: the address, the way to a block's second half, and the way to the next block.
    const ulong descriptor = ((ulong)shared_b / 16 & 0x3FFF) | 8 << 16 | (ulong)16 << 32;
    if (format == fp16) ALL_BY_WGMMA("k16.f32.f16.f16", "1, 1, 1, 0");
    else if (format == bf16) ALL_BY_WGMMA("k16.f32.bf16.bf16", "1, 1, 1, 0");
    else if (format == tf32) ALL_BY_WGMMA("k8.f32.tf32.tf32", "1, 1, 1");
    else ALL_BY_WGMMA("k32.s32.s8.s8", "1");
  }

  uint digest = 0;
  UNROLLED(k, 4 * BLOCKS) digest = 31 * digest + (format == s8 ? sums[k] : (uint)(int)as_float(sums[k]));
  digests[get_global_id(0)] = digest;
}
