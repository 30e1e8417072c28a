// The full product of two numbers of LIMBS words for each work-item. Word w of all factors lies side by side,
// lowest first, and so does that of all products.
kernel __attribute__((GROUP_IN_LINE)) void bignum_product(global uint* products, global const uint* factors,
                                                          uint count) {
  const uint item = GLOBAL_ID(0);
  if (item >= count) return;
  uint a[LIMBS], window[LIMBS];
  UNROLLED(i, LIMBS) {
    a[i] = factors[i * count + item];
    window[i] = 0;
  }

  // Each word of the second factor finishes one word of the product, and the window moves up by one.
  for (uint j = 0; j < LIMBS; ++j) {
    const uint b = factors[(LIMBS + j) * count + item];
    uint carry = 0;
    UNROLLED(i, LIMBS) {
      const uint with_window = a[i] * b + window[i], low = with_window + carry;
      carry = mul_hi(a[i], b) + (with_window < window[i]) + (low < carry);
      if (i == 0) {
        products[j * count + item] = low;
      } else {
        window[i - 1] = low;
      }
    }
    window[LIMBS - 1] = carry;
  }
  UNROLLED(i, LIMBS) products[(LIMBS + i) * count + item] = window[i];
}
