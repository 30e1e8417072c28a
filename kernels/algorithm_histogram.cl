// How often each byte occurs. A group counts its block in local memory, and then adds its bins to the total.
kernel __attribute__((GROUP_IN_LINE)) void histogram_clear(global uint* totals) {
  FOR_SHARE(bin, BINS) totals[GROUP_ID(0) * BINS + bin] = 0;
}

kernel __attribute__((GROUP_IN_LINE)) void histogram_add(global uint* totals, global const uchar4* words,
                                                         uint n) {
  local uint bins[BINS];
  FOR_SHARE(bin, BINS) bins[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint first = GROUP_ID(0) * BLOCK;
  FOR_SHARE(i, min((uint)BLOCK, n - first)) {
    const uchar4 bytes = words[first + i];
    atomic_inc(&bins[bytes.x]);
    atomic_inc(&bins[bytes.y]);
    atomic_inc(&bins[bytes.z]);
    atomic_inc(&bins[bytes.w]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE(bin, BINS) {
    if (bins[bin] != 0) atomic_add(&totals[bin], bins[bin]);
  }
}
