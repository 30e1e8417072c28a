// Calls one function on T again and again. WORD is the unsigned type of T's size.
#define CHAINS 4
#define AS(type, value) JOIN(as_, VECTOR(type))(value)

// Each call waits for the one before, and yet gets the same operands, since `zero` is 0: which the compiler cannot
// know. So none can be left out, and the last has an answer that the host can check.
#define AFTER(result, operand) AS(T, AS(WORD, operand) | (AS(WORD, result) & (WORD)zero))

kernel void NAME(global VECTOR(T)* results, global uint* places, global const uchar* operands, uint rounds,
                 uint zero) {
  VECTOR(T) xs[CHAINS], ys[CHAINS], latest[CHAINS];
#pragma unroll
  for (uint k = 0; k < CHAINS; ++k) {
    const size_t at = k * get_global_size(0) + get_global_id(0);
    xs[k] = OPERAND(VECTOR(T), 0)[at % (LANES / WIDTH)];
    ys[k] = OPERAND(VECTOR(T), 1)[at % (LANES / WIDTH)];
    latest[k] = 0;
#ifdef GROUP
    if (at < LANES) places[at] = PLACE_IN(GROUP);
#endif
  }

#pragma unroll 1
  for (uint done = 0; done < rounds; ++done) {
#pragma unroll
    for (uint k = 0; k < CHAINS; ++k) {
      const VECTOR(T) x = AFTER(latest[k], xs[k]), y = AFTER(latest[k], ys[k]);
      latest[k] = GENERATED;
    }
  }

#pragma unroll
  for (uint k = 0; k < CHAINS; ++k) results[k * get_global_size(0) + get_global_id(0)] = latest[k];
}
