// Of each mask, shuffle heeds only the low bits that it needs. Here those are 0.
kernel void shuffle_long4(global long* out, long4 x, ulong4 mask) {
  *out = shuffle(x, mask).x;
}
