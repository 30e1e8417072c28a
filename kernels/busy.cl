// Takes time, against which the device's clock is checked. The store keeps the loop, and all but never happens.
kernel void busy(global uint* sink, uint rounds) {
  uint value = get_global_id(0);
  for (uint round = 0; round < rounds; ++round) value = value * value + round;
  if (value == 0x9E3779B9) *sink = value;
}
