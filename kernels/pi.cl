// Midpoint sums of 4 / (1 + x^2) in REAL, one for each work-group. RUN is the number of terms that share a division.
DEFINE_SUMS(REAL)

REAL term(ulong i, REAL step) {
  const REAL x = ((REAL)i + (REAL)0.5f) * step;
  return 4 / (1 + x * x);
}

kernel void pi_plain(global REAL* sums, REAL step, TILE_PARAMETERS) {
  REAL sum = 0;
  FOR_TILE(i, 1) sum += term(i, step);
  STORE_GROUP_SUM(REAL, sums, sum);
}

// Adds RUN fractions over a common denominator, in four operations a term. The denominator stays under 2^RUN.
VECTOR(REAL) run_of_terms(VECTOR(REAL) first_x, REAL spacing) {
  VECTOR(REAL) numerator = 1, denominator = 1 + first_x * first_x;
#pragma unroll
  for (int k = 1; k < RUN; ++k) {
    const VECTOR(REAL) x = first_x + (REAL)k * spacing;
    const VECTOR(REAL) divisor = 1 + x * x;
    numerator = numerator * divisor + denominator;
    denominator *= divisor;
  }
  return numerator / denominator;
}

kernel void pi_tuned(global REAL* sums, REAL step, TILE_PARAMETERS) {
  union {
    VECTOR(REAL) whole;
    REAL lanes[WIDTH];
  } midpoints;
  for (uint lane = 0; lane < WIDTH; ++lane) midpoints.lanes[lane] = (REAL)lane + (REAL)0.5f;

  VECTOR(REAL) quarters = 0;
  FOR_TILE(block, WIDTH * RUN) {
    quarters += run_of_terms(((REAL)(block * WIDTH * RUN) + midpoints.whole) * step, WIDTH * step);
  }
  REAL tail = 0;
  FOR_TAIL(i, WIDTH * RUN) tail += term(i, step);
  STORE_GROUP_SUM(REAL, sums, 4 * JOIN(lane_sum_, REAL)(quarters) + tail);
}
