// c = a b, for `rows` rows of a and c. All are row-major and SIDE wide. A work-group makes one tile of c, of
// TILE_ROWS by TILE_COLUMNS, and walks along k in slices that are DEPTH deep.
//
// A quad is four rows or columns that lie a quarter of a tile apart. Neighbouring work-items thus read and
// write neighbouring floats at any SIDE, while local memory is used in whole vectors.
#define ROW_QUADS (TILE_ROWS / 4)
#define COLUMN_QUADS (TILE_COLUMNS / 4)

// A work-item keeps these of the tile's sums in registers.
#define ITEM_ROWS (TILE_ROWS / DOWN)
#define ITEM_COLUMNS (TILE_COLUMNS / ACROSS)

// It fetches these quads of each slice. The last round of a may need only a part of the group. _K and _QUAD say
// how far round i lies from the first.
#define A_LOADS ((DEPTH * ROW_QUADS + GROUP - 1) / GROUP)
#define B_LOADS (DEPTH * COLUMN_QUADS / GROUP)
#define A_K(i) ((i) * GROUP % DEPTH)
#define A_QUAD(i) ((i) * GROUP / DEPTH)
#define B_K(i) ((i) * GROUP / COLUMN_QUADS)
#define B_QUAD(i) ((i) * GROUP % COLUMN_QUADS)
#define HAS_A_LOAD(i) ((A_QUAD((i) + 1) <= ROW_QUADS) | (a_quad + A_QUAD(i) < ROW_QUADS))

// Local memory serves a vector faster when neighbouring work-items ask for the same one.
#define PAIR SMALLER(2, DOWN)

// A tile that would cross the edge moves back inside, so that only a matrix smaller than a tile needs guards.
#define MOVED_INSIDE(start, tile, size) (SIDE < (tile) ? 0 : min(start, (uint)((size) - (tile))))
#define IS_INSIDE(index, tile) ((SIDE >= (tile)) | ((index) < SIDE))

typedef struct {
  float4 a[DEPTH][ROW_QUADS + 1];  // transposed, and padded to spread its writes over the banks
  float4 b[DEPTH][COLUMN_QUADS];
} Slice;
#define MOVED_BY(bytes, quads) ((local float4*)((local char*)(quads) + (bytes)))

// Quad number `quad` of a tile's side, whose first value is at `first` and whose next is `stride` further.
float4 gather(global const float* first, uint stride, uint quad, uint tile) {
#define LANE(i) (IS_INSIDE(quad + i * tile / 4, tile) ? first[i * tile / 4 * stride] : 0)
  return (float4)(LANE(0), LANE(1), LANE(2), LANE(3));
}

void unpack(float4 quad, float* lanes) {
  lanes[0] = quad.x, lanes[1] = quad.y, lanes[2] = quad.z, lanes[3] = quad.w;
}

// To and fro, so that each multiply-add shares an operand with the one before, which a GPU need not read again.
#define ADD_PRODUCTS(from_a, from_b)                         \
  UNROLLED(i, ITEM_ROWS) UNROLLED(along, ITEM_COLUMNS) {     \
    const uint j = i % 2 ? ITEM_COLUMNS - 1 - along : along; \
    sums[i][j] += from_a[i] * from_b[j];                     \
  }

#define FETCH(depth)                                                                                       \
  UNROLLED(i, A_LOADS) if (HAS_A_LOAD(i)) {                                                                \
    const bool is_in_slice = (depth == DEPTH) | (a_k + A_K(i) < depth);                                    \
    next_a[i] = is_in_slice ? gather(a + A_QUAD(i) * SIDE + A_K(i), SIDE, a_quad + A_QUAD(i), TILE_ROWS)   \
                            : (float4)0;                                                                   \
  }                                                                                                        \
  UNROLLED(i, B_LOADS) {                                                                                   \
    const bool is_in_slice = (depth == DEPTH) | (b_k + B_K(i) < depth);                                    \
    next_b[i] = is_in_slice ? gather(b + B_K(i) * SIDE + B_QUAD(i), 1, b_quad + B_QUAD(i), TILE_COLUMNS)   \
                            : (float4)0;                                                                   \
  }

kernel __attribute__((GROUP_IN_LINE)) void matrix_product(global float* restrict c,
                                                          global const float* restrict a,
                                                          global const float* restrict b, uint rows) {
  local Slice slices[2];  // one is filled while the other is in use, so a step needs only one barrier
  const uint id = LOCAL_ID(0) % GROUP;
  const uint own_top = GROUP_ID(1) * TILE_ROWS, own_left = GROUP_ID(0) * TILE_COLUMNS;
  const uint top = MOVED_INSIDE(own_top, TILE_ROWS, rows), left = MOVED_INSIDE(own_left, TILE_COLUMNS, SIDE);
  const uint x = id / PAIR % ACROSS, y = id / (PAIR * ACROSS) * PAIR + id % PAIR;

  const uint a_k = id % DEPTH, a_quad = id / DEPTH, b_k = id / COLUMN_QUADS, b_quad = id % COLUMN_QUADS;
  a += (top + a_quad) * SIDE + a_k;
  b += b_k * SIDE + left + b_quad;
  local float4 *a_to = slices[0].a[a_k] + a_quad, *b_to = slices[0].b[b_k] + b_quad;
  local float4 *a_from = slices[0].a[0] + y, *b_from = slices[0].b[0] + x;

  // The first slice is the short one, so the loop has only whole ones.
  const uint first_depth = (SIDE - 1) % DEPTH + 1, steps = (SIDE + DEPTH - 1) / DEPTH;
  float4 next_a[A_LOADS], next_b[B_LOADS];
  FETCH(first_depth)
  a += first_depth, b += first_depth * SIDE;

  // The arithmetic is one k behind the reads of local memory, and a slice behind those of global memory.
  float sums[ITEM_ROWS][ITEM_COLUMNS], from_a[2][ITEM_ROWS], from_b[2][ITEM_COLUMNS];
  UNROLLED(i, ITEM_ROWS) UNROLLED(j, ITEM_COLUMNS) sums[i][j] = from_a[1][i] = from_b[1][j] = 0;
  uint slice = 0;
#pragma unroll 1
  for (uint step = 1; step <= steps; ++step) {
    UNROLLED(i, A_LOADS) {
      if (HAS_A_LOAD(i)) MOVED_BY(slice, a_to)[A_K(i) * (ROW_QUADS + 1) + A_QUAD(i)] = next_a[i];
    }
    UNROLLED(i, B_LOADS) MOVED_BY(slice, b_to)[i * GROUP] = next_b[i];
    if (step < steps) {
      FETCH(DEPTH)
    }
    a += DEPTH, b += DEPTH * SIDE;
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLLED(k, DEPTH) {
      UNROLLED(i, ITEM_ROWS / 4)
        unpack(MOVED_BY(slice, a_from)[k * (ROW_QUADS + 1) + i * DOWN], from_a[k % 2] + 4 * i);
      UNROLLED(j, ITEM_COLUMNS / 4)
        unpack(MOVED_BY(slice, b_from)[k * COLUMN_QUADS + j * ACROSS], from_b[k % 2] + 4 * j);
      ADD_PRODUCTS(from_a[(k + 1) % 2], from_b[(k + 1) % 2])
    }
    slice ^= sizeof(Slice);
  }
  ADD_PRODUCTS(from_a[1], from_b[1])

  // What a moved tile shares with its neighbour is the neighbour's to write.
  UNROLLED(i, ITEM_ROWS) UNROLLED(j, ITEM_COLUMNS) {
    const uint down = i / 4 * DOWN + i % 4 * ROW_QUADS, across = j / 4 * ACROSS + j % 4 * COLUMN_QUADS;
    if (top + (y + down) >= own_top && left + (x + across) >= own_left && IS_INSIDE(y + down, TILE_ROWS) &&
        IS_INSIDE(x + across, TILE_COLUMNS))
      (c + (top + y) * SIDE + left + x)[down * SIDE + across] = sums[i][j];
  }
}
