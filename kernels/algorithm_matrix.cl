// c = a b, for `rows` rows of a and c. All are row-major and SIDE wide. A work-group makes one tile of c, of
// TILE_ROWS by TILE_COLUMNS.
#if CPU_SHAPE

// Twelve of AVX2's sixteen registers hold sums.
#define BAND_ROWS 6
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

#else

// A work-item keeps this many rows, and vectors of four columns, in registers.
#define ITEM_ROWS (TILE_ROWS / DOWN)
#define ITEM_QUADS (TILE_COLUMNS / ACROSS / 4)

// The group walks along k in slices of this depth. LOADERS work-items fetch each value of k.
#define DEPTH SMALLER(8, GROUP)
#define LOADERS (GROUP / DEPTH)
#define A_LOADS (TILE_ROWS / LOADERS)
#define B_LOADS (TILE_COLUMNS / LOADERS)

// Local memory serves a vector faster when neighbouring work-items ask for the same one.
#define PAIR SMALLER(2, DOWN)

// A tile that would cross the edge moves back inside, so that only a matrix smaller than a tile needs guards.
#define MOVED_INSIDE(start, tile, size) (SIDE < (tile) ? 0 : min(start, (uint)((size) - (tile))))
#define IS_INSIDE(index, tile) ((SIDE >= (tile)) | ((index) < SIDE))

typedef struct {
  float4 a[DEPTH][TILE_ROWS / 4 + 1];  // transposed, and padded to spread its writes over the banks
  float4 b[DEPTH][TILE_COLUMNS / 4];
} Slice;

kernel __attribute__((GROUP_IN_LINE)) void matrix_product(global float* restrict c,
                                                          global const float* restrict a,
                                                          global const float* restrict b, uint rows) {
  local Slice slices[2];
  const uint id = LOCAL_ID(0);
  const uint own_top = GROUP_ID(1) * TILE_ROWS, own_left = GROUP_ID(0) * TILE_COLUMNS;
  const uint top = MOVED_INSIDE(own_top, TILE_ROWS, rows), left = MOVED_INSIDE(own_left, TILE_COLUMNS, SIDE);
  const uint x = id / PAIR % ACROSS, y = id / (PAIR * ACROSS) * PAIR + id % PAIR;

  // The first slice is the short one, so the loop has only whole ones.
  const uint first_depth = (SIDE - 1) % DEPTH + 1;
  const uint a_k = id % DEPTH, a_row = id / DEPTH, b_k = id / LOADERS, b_column = id % LOADERS;
  a += (top + a_row) * SIDE + a_k;
  b += b_k * SIDE + left + b_column;
  float next_a[A_LOADS], next_b[B_LOADS];

#define FETCH(depth)                                                                                      \
  UNROLLED(i, A_LOADS)                                                                                    \
    next_a[i] = a_k < depth && IS_INSIDE(a_row + i * LOADERS, TILE_ROWS) ? a[i * LOADERS * SIDE] : 0;      \
  UNROLLED(i, B_LOADS)                                                                                    \
    next_b[i] = b_k < depth && IS_INSIDE(b_column + i * LOADERS, TILE_COLUMNS) ? b[i * LOADERS] : 0;       \
  a += depth;                                                                                             \
  b += depth * SIDE

  float4 sums[ITEM_ROWS][ITEM_QUADS];
  UNROLLED(i, ITEM_ROWS) UNROLLED(j, ITEM_QUADS) sums[i][j] = 0;

  FETCH(first_depth);
  const uint steps = (SIDE + DEPTH - 1) / DEPTH;
  for (uint step = 0; step < steps; ++step) {
    // With two slices one barrier is enough, and the next fetch is in flight during the arithmetic.
    local Slice* slice = slices + step % 2;
    UNROLLED(i, A_LOADS) ((local float*)slice->a[a_k] + a_row)[i * LOADERS] = next_a[i];
    UNROLLED(i, B_LOADS) ((local float*)slice->b[b_k] + b_column)[i * LOADERS] = next_b[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (step + 1 < steps) {
      FETCH(DEPTH);
    }
    UNROLLED(k, DEPTH) UNROLLED(i, ITEM_ROWS / 4) {
      const float4 from_a = (slice->a[k] + y)[i * DOWN];
      UNROLLED(j, ITEM_QUADS) {
        const float4 from_b = (slice->b[k] + x)[j * ACROSS];
        sums[4 * i + 0][j] += from_a.x * from_b;
        sums[4 * i + 1][j] += from_a.y * from_b;
        sums[4 * i + 2][j] += from_a.z * from_b;
        sums[4 * i + 3][j] += from_a.w * from_b;
      }
    }
  }

  UNROLLED(i, ITEM_ROWS) UNROLLED(j, ITEM_QUADS) {
    const uint row = top + 4 * (y + i / 4 * DOWN) + i % 4, column = left + 4 * (x + j * ACROSS);
    if (row < own_top || !IS_INSIDE(row, TILE_ROWS)) continue;
    const float lanes[4] = {sums[i][j].x, sums[i][j].y, sums[i][j].z, sums[i][j].w};
    UNROLLED(lane, 4) {
      if (column + lane >= own_left && IS_INSIDE(column + lane, TILE_COLUMNS))
        (c + row * SIDE + column)[lane] = lanes[lane];
    }
  }
}

#endif
