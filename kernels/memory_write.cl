// A write that does nothing else.

// What no device can compress, in so few operations that memory stays the limit.
#define SPREAD(index) ((index) * 0x9E3779B9)
#define SCRAMBLED(spread) (((spread) ^ (spread) >> 15) * 0x85EBCA6B)

constant uint16 lane_numbers = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

kernel void write_all(global uint* out, TILE_PARAMETERS) {
  const VECTOR(uint) first = SPREAD(*(constant VECTOR(uint)*)&lane_numbers);
  FOR_TILE(i, WIDTH) STORE(VECTOR_AT(uint, out, i), SCRAMBLED(first + SPREAD((uint)i * WIDTH)));
  FOR_TAIL(i, WIDTH) out[i] = SCRAMBLED(SPREAD((uint)i));
}
