// y = m x, for a matrix in compressed rows. LANES work-items share a row, so that their reads are neighbours.
kernel __attribute__((GROUP_IN_LINE)) void sparse_product(global float* y, global const uint* row_starts,
                                                          global const uint* columns,
                                                          global const float* values, global const float* x,
                                                          uint rows) {
  local float partial[GROUP];
  const uint id = LOCAL_ID(0), lane = id % LANES, row = GLOBAL_ID(0) / LANES;
  float sum = 0;
  if (row < rows) {
    const uint end = row_starts[row + 1];
    for (uint i = row_starts[row] + lane; i < end; i += LANES) sum += values[i] * x[columns[i]];
  }
  partial[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (row < rows && lane == 0) {
    UNROLLED(other, LANES - 1) sum += partial[id + other + 1];
    y[row] = sum;
  }
}
