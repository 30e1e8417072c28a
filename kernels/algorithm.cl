// What the algorithm family's kernels share. The host defines ACROSS and DOWN, the sides of a work-group:
// powers of two, which may be 1.
#define GROUP (ACROSS * DOWN)
#define GROUP_IN_LINE reqd_work_group_size(GROUP, 1, 1)
#define GROUP_IN_PLANE reqd_work_group_size(ACROSS, DOWN, 1)

// A cold build gets its nonce into every kernel as a zero that no compiler can foresee.
#ifdef NONCE
#define FRESH_ZERO (get_global_offset(0) > NONCE)
#else
#define FRESH_ZERO 0
#endif

#define LOCAL_ID(dimension) ((uint)get_local_id(dimension))
#define GROUP_ID(dimension) ((uint)get_group_id(dimension) + FRESH_ZERO)
#define GLOBAL_ID(dimension) ((uint)get_global_id(dimension) + FRESH_ZERO)

#define SMALLER(a, b) ((a) < (b) ? (a) : (b))

// Arrays stay in registers only if every index is a constant.
#define UNROLLED(i, count) _Pragma("unroll") for (uint i = 0; i < (count); ++i)

// This work-item's part of a loop that its group shares.
#define FOR_SHARE(i, count) for (uint i = LOCAL_ID(0); i < (count); i += GROUP)
