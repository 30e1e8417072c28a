// Ways of writing C that compilers have got wrong, and that the generated kernels lack. The functions are C++ as
// well, so the host gets the right answers by calling them.
#ifdef __OPENCL_VERSION__
#define TABLE constant
typedef long slong;
#else
#define TABLE const
#endif
#define NOT_INLINED __attribute__((noinline))

// With padding, and passed to the kernel by value.
typedef struct {
  uchar tag;
  ulong wide;
  short narrow;
  uint words[3];
} Mixed;

TABLE Mixed mixed_table[3] = {{7, 0x123456789ABCDEF0, -2, {1, 2, 3}}, {200, 5, 300, {9, 0, 8}}, {0, 0, 0, {0, 0, 77}}};
TABLE char hex_digits[] = "0123456789abcdef";

static inline uint stirred(uint sum, uint value) { return (sum ^ value) * 0x01000193U; }

static uint digest_of(Mixed mixed) {
  const uint words = stirred(stirred(mixed.words[0], mixed.words[1]), mixed.words[2]);
  return stirred(stirred(mixed.tag, (uint)(mixed.wide ^ mixed.wide >> 32)), stirred((uint)mixed.narrow, words));
}

static uint goto_out_of_loops(uint x, uint y) {
  uint sum = 0;
  for (uint i = 0; i < x % 7; ++i) {
    for (uint j = 0; j < y % 5; ++j) {
      if ((x >> (i + j) & 15) == 3) goto failed;
      if ((y >> (i + j) & 3) == 1) goto next;
      sum = stirred(sum, i * 8 + j);
    }
    sum += 11;
  next:;
  }
  return sum;
failed:
  return ~sum;
}

static uint switch_in_loop(uint x, uint y) {
  do {
    switch (x & 15) {
      case 0: y += 3;  // fall through
      case 1: y *= 5; break;
      case 2: case 3: case 4: y ^= x; break;
      case 7: continue;
      case 12: return y;
      default: y -= x >> 2;
    }
    y = y << 1 | y >> 31;
  } while ((x >>= 4) != 0);
  return y + 1;
}

static uint short_circuits(uint x, uint y) {
  uint steps = 0;
  const bool first = (++steps, x & 1) && (steps += 2, y > x), second = (x & 2) || (steps += 4, y & 4);
  return stirred(steps, first != second ? x + first : y - second);
}

static uint carry_chains(uint x, uint y) {
  const uint a[3] = {x, x | y, ~y}, b[3] = {y, ~(x | y), x};
  uint sum = 0, carry = 0, borrow = 0;
  for (int i = 0; i < 3; ++i) {
    const uint partial = a[i] + b[i], total = partial + carry, less = a[i] - b[i];
    carry = (uint)(partial < a[i]) | (uint)(total < partial);
    sum = stirred(stirred(sum, total), less - borrow);
    borrow = (uint)(a[i] < b[i]) | (uint)(less < borrow);
  }
  return sum + 2 * carry + borrow;
}

static uint wide_arithmetic(uint x, uint y) {
  const ulong product = (ulong)x * y + x + y, turned = product << 13 | product >> 51;
  const slong with_sign = (slong)(int)x * (int)y;
  return stirred((uint)(turned % 1000000007), (uint)(with_sign >> 29)) + (uint)(product + turned < product);
}

static uint narrow_arithmetic(uint x, uint y) {
  const short a = (short)x, b = (signed char)y;  // NOLINT(bugprone-signed-char-misuse): the sign is the point
  uchar counter = (uchar)(y >> 8);
  uint sum = (uint)(a * b / 3 + (a >> 3) % 5);
  for (; counter % 8 != 0; ++counter) sum = stirred(sum, counter > b ? (ushort)(a - counter) : (uchar)~counter);
  return sum;
}

static uint byte_shuffles(uint x, uint y) {
  const uint swapped = x << 24 | (x & 0xFF00) << 8 | (x >> 8 & 0xFF00) | x >> 24;
  const uint spliced = (x & 0x00FF00FF) << 8 | (y >> 8 & 0x00FF00FF), field = (uint)((int)(y << 9) >> 21);
  return stirred(stirred(swapped, spliced), field + (x << 8 | y >> 24) + (x & 0xFFFFFF) * (y & 0xFFFFFF));
}

static uint bytes_of_words(uint x, uint y) {
  uint words[16] = {0};
  uchar* bytes = (uchar*)words;
  for (uint i = 0; i < x % 9; ++i) bytes[(y + 5 * i) % 64] = (uchar)hex_digits[x >> 4 * i & 15];
  words[y % 16] |= 0x80U << x % 4 * 8;
  uint sum = bytes[x % 64];
  for (int i = 0; i < 16; ++i) sum = stirred(sum, words[i]);
  return sum;
}

static NOT_INLINED Mixed advanced(Mixed mixed, uint by) {
  mixed.words[by % 3] += by;
  mixed.wide += (ulong)by << mixed.tag % 32;
  mixed.narrow = (short)(mixed.narrow ^ (by & 0xFFF));
  return mixed;
}

static uint structs_by_value(uint x, uint y) {
  const Mixed before = mixed_table[x % 3], after = advanced(before, y);
  return digest_of(advanced(x & 8 ? before : after, x)) - digest_of(before);
}

static NOT_INLINED void move_along(uint* from, uint* to, uint count) {
  while (count-- > 0) *to++ += *from++;
}

static uint chosen_pointers(uint x, uint y) {
  uint large[96], few[8] = {x, y, 3, 4, 5, 6, 7, 8};
  for (uint i = 0; i < 96; ++i) large[i] = i * x;
  uint* const from = x & 1 ? few : large + y % 88;
  move_along(from, y & 1 ? few + 1 : large + x % 88, x % 8);
  return stirred(stirred(large[x % 88 + y % 8], few[y % 8]), *from);
}

// A compiler that reorders these sums, which only relaxed math allows, loses the part that was rounded off.
static uint compensated_sum(uint x, uint y) {
  const float large = (float)(x % 4096 + 4096) * 16384, tiny = (float)(y % 4096) * 0.125F, sum = large + tiny;
  const float lost = tiny - (sum - large);
  return stirred((uint)sum, (uint)(int)(lost * 8));
}

#define FOR_EACH_IDIOM(DO) \
  DO(goto_out_of_loops) DO(switch_in_loop) DO(short_circuits) DO(carry_chains) DO(wide_arithmetic) \
  DO(narrow_arithmetic) DO(byte_shuffles) DO(bytes_of_words) DO(structs_by_value) DO(chosen_pointers) \
  DO(compensated_sum)

#ifdef __OPENCL_VERSION__
// Launched with a global offset. The small arguments try the driver's packing of them.
kernel void idioms(global uint* results, uchar before, Mixed mixed, short after, constant uint2* operands) {
  const size_t item = get_global_id(0) - get_global_offset(0), items = get_global_size(0);
  const uint x = operands[item].x, y = operands[item].y;
  global uint* result = results + item;
#define STORE_RESULT(idiom) *result = idiom(x, y), result += items;
  FOR_EACH_IDIOM(STORE_RESULT)
  *result = stirred(digest_of(mixed), before + after + get_global_id(0));
}
#endif
