// algorithm_matrix.cl for a CPU, where a tile is the work of a single work-item. It keeps BAND_ROWS vectors
// of sums in registers.
#define STRIPS (TILE_COLUMNS / 16)
#define DEPTH SMALLER(256, SIDE)

float16 load_strip_row(global const float* row, uint column) {
  if (column + 16 <= SIDE) return vload16(0, row + column);
  float padded[16];
  for (uint i = 0; i < 16; ++i) padded[i] = column + i < SIDE ? row[column + i] : 0;
  return vload16(0, padded);
}

kernel __attribute__((GROUP_IN_LINE)) void matrix_product(global float* c, global const float* a,
                                                          global const float* b, uint rows) {
  const uint top = GROUP_ID(1) * TILE_ROWS, left = GROUP_ID(0) * TILE_COLUMNS;
  const uint height = min((uint)TILE_ROWS, rows - top), width = min((uint)TILE_COLUMNS, SIDE - left);
  float16 tile[TILE_ROWS][STRIPS];

  for (uint first = 0; first < SIDE; first += DEPTH) {
    const uint depth = min((uint)DEPTH, SIDE - first);
    for (uint s = 0; 16 * s < width; ++s) {
      // Side by side, these rows of b stay in the first cache while every band passes over them.
      float16 strip[DEPTH];
      for (uint k = 0; k < depth; ++k) strip[k] = load_strip_row(b + (first + k) * SIDE, left + 16 * s);

      for (uint band = 0; band < height; band += BAND_ROWS) {
        global const float* a_rows[BAND_ROWS];
        float16 sums[BAND_ROWS];
        UNROLLED(i, BAND_ROWS) {
          a_rows[i] = a + min(top + band + i, rows - 1) * SIDE + first;
          sums[i] = first == 0 ? (float16)0 : tile[band + i][s];
        }
        for (size_t k = 0; k < depth; ++k) UNROLLED(i, BAND_ROWS) sums[i] += a_rows[i][k] * strip[k];
        UNROLLED(i, BAND_ROWS) tile[band + i][s] = sums[i];
      }
    }
  }
  for (uint i = 0; i < height; ++i) {
    for (size_t j = 0; j < width; ++j) (c + (top + i) * SIDE + left)[j] = ((float*)tile[i])[j];
  }
}
