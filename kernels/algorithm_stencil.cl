// A cross of nine points over a grid that is zero outside. A group first copies its tile, with a halo, to local
// memory.
#define TILE_ROWS (DOWN * ITEM_ROWS)

kernel __attribute__((GROUP_IN_PLANE)) void stencil(global float* out, global const float* in,
                                                    constant float* along_row, constant float* along_column,
                                                    int width, int height) {
  local float tile[TILE_ROWS + 2 * RADIUS][ACROSS + 2 * RADIUS];
  const int left = GROUP_ID(0) * ACROSS, top = GROUP_ID(1) * TILE_ROWS;
  const int x = LOCAL_ID(0), y = LOCAL_ID(1);

  for (int i = y; i < TILE_ROWS + 2 * RADIUS; i += DOWN) {
    for (int j = x; j < ACROSS + 2 * RADIUS; j += ACROSS) {
      const int row = top + i - RADIUS, column = left + j - RADIUS;
      const bool is_inside = row >= 0 && row < height && column >= 0 && column < width;
      tile[i][j] = is_inside ? in[row * width + column] : 0;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = y * ITEM_ROWS; i < (y + 1) * ITEM_ROWS; ++i) {
    float sum = 0;
    UNROLLED(tap, 2 * RADIUS + 1) {
      sum += along_row[tap] * tile[i + RADIUS][x + tap] + along_column[tap] * tile[i + tap][x + RADIUS];
    }
    if (top + i < height && left + x < width) out[(top + i) * width + left + x] = sum;
  }
}
