// One pass of a radix sort, on the four bits from `shift` up. Follows algorithm_scan.cl, whose kernels turn the
// counts into starts. Padding is the largest key, so it stays behind all others.
#define DIGITS 16
#define ITEM_KEYS (4 * ITEM_QUADS)
#define DIGIT_OF(key) ((key) >> shift & DIGITS - 1)
#define OF_THIS_BLOCK(table, digit) table[(digit) * (uint)get_num_groups(0) + GROUP_ID(0)]

#define LOAD_KEYS(own, place)                                                                       \
  UNROLLED(i, ITEM_QUADS) {                                                                         \
    const uint4 quad = load_quad(keys, place(i), n, UINT_MAX);                                      \
    own[4 * i] = quad.x, own[4 * i + 1] = quad.y, own[4 * i + 2] = quad.z, own[4 * i + 3] = quad.w; \
  }

// Neighbours count in different copies, which lie in different banks.
#define COPIES SMALLER(32, GROUP)

kernel __attribute__((GROUP_IN_LINE)) void sort_count(global uint* counts, global const uint* keys, uint n,
                                                      uint shift) {
  local uint bins[DIGITS * COPIES];
  uint own[ITEM_KEYS];
  LOAD_KEYS(own, INTERLEAVED)
  FOR_SHARE(i, DIGITS * COPIES) bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED(i, ITEM_KEYS) atomic_inc(&bins[DIGIT_OF(own[i]) * COPIES + LOCAL_ID(0) % COPIES]);
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_SHARE(digit, DIGITS) {
    uint count = 0;
    for (uint copy = 0; copy < COPIES; ++copy) count += bins[digit * COPIES + (copy + digit) % COPIES];
    OF_THIS_BLOCK(counts, digit) = count;
  }
}

// Each work-item has a 16-bit counter for each digit. Digits d and d + 8 share a word, so one scan serves both.
#define WORD_OF(digit, item) ((local uint*)counters)[(digit) % 8 * GROUP + (item)]
#define HALF_OF(digit) ((digit) / 8 * 16)
#define COUNTER(digit, item) (WORD_OF(digit, item) >> HALF_OF(digit) & 0xFFFF)

// Sorts its block in local memory first, so that it writes runs of neighbours.
kernel __attribute__((GROUP_IN_LINE)) void sort_scatter(global uint* sorted, global const uint* keys,
                                                        global const uint* starts, uint n, uint shift) {
  local uint4 counters[2 * GROUP];
  local uint block[BLOCK], moves[DIGITS];
  local ScanSpace space;
  const uint id = LOCAL_ID(0);

  uint own[ITEM_KEYS], ranks[ITEM_KEYS];
  LOAD_KEYS(own, IN_RUNS)
  UNROLLED(digit, 8) WORD_OF(digit, id) = 0;
  UNROLLED(i, ITEM_KEYS) {
    const uint digit = DIGIT_OF(own[i]);
    ranks[i] = COUNTER(digit, id);
    WORD_OF(digit, id) += 1 << HALF_OF(digit);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each counter becomes the place of its first key. The upper digits come after all the lower ones.
  const uint4 first = counters[2 * id], second = counters[2 * id + 1];
  const uint2 sums = scan_group(quad_sum(first + second), &space);
  const uint earlier = sums.x + (sums.y << 16);
  counters[2 * id] = earlier + scan_quad(first);
  counters[2 * id + 1] = earlier + quad_sum(first) + scan_quad(second);
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE(digit, DIGITS) moves[digit] = OF_THIS_BLOCK(starts, digit) - COUNTER(digit, 0);
  UNROLLED(i, ITEM_KEYS) block[COUNTER(DIGIT_OF(own[i]), id) + ranks[i]] = own[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  UNROLLED(i, ITEM_KEYS) {
    const uint key = block[id + i * GROUP], place = id + i * GROUP + moves[DIGIT_OF(key)];
    if (place < n) sorted[place] = key;
  }
}
