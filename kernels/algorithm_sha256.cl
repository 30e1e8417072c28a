// SHA-256 (FIPS 180-4) of one 64-byte message for each work-item. Word w of all messages lies side by side, and
// so does that of all digests.
constant uint initial_state[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

constant uint round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

#define RIGHT(x, bits) rotate(x, 32u - bits)

kernel __attribute__((GROUP_IN_LINE)) void sha256(global uint* digests, global const uint* messages,
                                                  uint count) {
  const uint message = GLOBAL_ID(0);
  if (message >= count) return;
  uint state[8], w[16];
  UNROLLED(i, 8) state[i] = initial_state[i];
  UNROLLED(i, 16) w[i] = messages[i * count + message];

  for (uint block = 0; block < 2; ++block) {
    uint a = state[0], b = state[1], c = state[2], d = state[3];
    uint e = state[4], f = state[5], g = state[6], h = state[7];
    for (uint round = 0; round < 64; round += 16) UNROLLED(i, 16) {
      const uint t1 = h + (RIGHT(e, 6) ^ RIGHT(e, 11) ^ RIGHT(e, 25)) + bitselect(g, f, e) +
                      round_constants[round + i] + w[i];
      const uint t2 = (RIGHT(a, 2) ^ RIGHT(a, 13) ^ RIGHT(a, 22)) + bitselect(a, b, a ^ c);
      h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;

      const uint early = w[(i + 1) % 16], late = w[(i + 14) % 16];
      w[i] += (RIGHT(early, 7) ^ RIGHT(early, 18) ^ early >> 3) + w[(i + 9) % 16] +
              (RIGHT(late, 17) ^ RIGHT(late, 19) ^ late >> 10);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;

    // The second block is the padding: one bit, and the length.
    UNROLLED(i, 16) w[i] = i == 0 ? 0x80000000 : i == 15 ? 512 : 0;
  }
  UNROLLED(i, 8) digests[i * count + message] = state[i];
}
