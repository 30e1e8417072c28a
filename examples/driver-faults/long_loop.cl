// A loop runs until its condition is false, however many rounds that takes.
kernel void long_loop(global uint* out, uint rounds) {
  uint done = 0;
  for (uint x = 1; done < rounds && x != 0; x *= 3) ++done;
  *out = done;
}
