// Arithmetic that needs little memory bandwidth, for a transfer to hide behind.
kernel void churn(global uint* out, uint rounds, uint factor) {
  uint value = get_global_id(0);
  for (uint done = 0; done < rounds; ++done) value = value * factor + 1;
  out[get_global_id(0)] = value >> 1;
}
