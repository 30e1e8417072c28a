// An exclusive prefix sum: the total of each block, a scan of those totals, then each block from its offset.
// One pass would do if groups could wait for each other, but OpenCL does not promise that they can.
#define BLOCK (GROUP * ITEM_QUADS * 4)

typedef struct {
  uint rows[DOWN][ACROSS + 1];  // padded, so that the rows start in different banks
  uint row_totals[DOWN];
} ScanSpace;

// The sum of `value` over the group's earlier work-items in x, and over all of them in y.
uint2 scan_group(uint value, local ScanSpace* space) {
  const uint id = LOCAL_ID(0), x = id % ACROSS, y = id / ACROSS;
  space->rows[y][x] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < DOWN) {
    uint sum = 0;
    UNROLLED(i, ACROSS) {
      const uint term = space->rows[id][i];
      space->rows[id][i] = sum;
      sum += term;
    }
    space->row_totals[id] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint2 sums = (uint2)(space->rows[y][x], 0);
  UNROLLED(i, DOWN) {
    sums.x += i < y ? space->row_totals[i] : 0;
    sums.y += space->row_totals[i];
  }
  return sums;
}

// Four values from `i` on, with `padding` for those past the end.
uint4 load_quad(global const uint* values, uint i, uint n, uint padding) {
  if (i + 4 <= n) return *(global const uint4*)(values + i);
  return (uint4)(i < n ? values[i] : padding, i + 1 < n ? values[i + 1] : padding,
                 i + 2 < n ? values[i + 2] : padding, padding);
}

void store_quad(uint4 quad, global uint* values, uint i, uint n) {
  if (i + 4 <= n) {
    *(global uint4*)(values + i) = quad;
    return;
  }
  if (i < n) values[i] = quad.x;
  if (i + 1 < n) values[i + 1] = quad.y;
  if (i + 2 < n) values[i + 2] = quad.z;
}

uint quad_sum(uint4 quad) { return quad.x + quad.y + quad.z + quad.w; }
uint4 scan_quad(uint4 quad) { return (uint4)(0, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z); }

// Where this work-item's quad `i` starts: in runs where the order matters, or interleaved, which is faster.
#define IN_RUNS(i) (GROUP_ID(0) * BLOCK + 4 * (LOCAL_ID(0) * ITEM_QUADS + (i)))
#define INTERLEAVED(i) (GROUP_ID(0) * BLOCK + 4 * (LOCAL_ID(0) + (i) * GROUP))

kernel __attribute__((GROUP_IN_LINE)) void scan_totals(global uint* totals, global const uint* values, uint n) {
  local ScanSpace space;
  uint4 quads[ITEM_QUADS];
  UNROLLED(i, ITEM_QUADS) quads[i] = load_quad(values, INTERLEAVED(i), n, 0);
  uint sum = 0;
  UNROLLED(i, ITEM_QUADS) sum += quad_sum(quads[i]);
  sum = scan_group(sum, &space).y;
  if (LOCAL_ID(0) == 0) totals[GROUP_ID(0)] = sum;
}

// The first block reads no offset, so a lone block needs none.
kernel __attribute__((GROUP_IN_LINE)) void scan_blocks(global uint* sums, global const uint* values,
                                                       global const uint* offsets, uint n) {
  local ScanSpace space;
  uint4 quads[ITEM_QUADS];
  UNROLLED(i, ITEM_QUADS) quads[i] = load_quad(values, IN_RUNS(i), n, 0);
  const uint offset = GROUP_ID(0) == 0 ? 0 : offsets[GROUP_ID(0)];
  uint sum = 0;
  UNROLLED(i, ITEM_QUADS) sum += quad_sum(quads[i]);
  sum = offset + scan_group(sum, &space).x;
  UNROLLED(i, ITEM_QUADS) {
    store_quad(sum + scan_quad(quads[i]), sums, IN_RUNS(i), n);
    sum += quad_sum(quads[i]);
  }
}
