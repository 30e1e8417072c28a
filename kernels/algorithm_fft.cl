// A forward transform of POINTS complex numbers a work-group, by radix-4 Stockham passes in local memory.
#define QUARTER (POINTS / 4)
#define BUTTERFLIES (QUARTER / GROUP)

float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// roots[k] is exp(-2 pi i k / POINTS).
kernel __attribute__((GROUP_IN_LINE)) void fft(global float2* spectra, global const float2* signals,
                                               global const float2* roots) {
  local float2 points[POINTS];
  FOR_SHARE(i, POINTS) points[i] = signals[GROUP_ID(0) * POINTS + i];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint span = 1; span < POINTS; span *= 4) {
    float2 held[BUTTERFLIES][4];
    for (uint b = 0; b < BUTTERFLIES; ++b) {
      const uint i = LOCAL_ID(0) + b * GROUP, turn = (i & span - 1) * (QUARTER / span);
      held[b][0] = points[i];
      UNROLLED(leg, 3) held[b][leg + 1] = times(points[i + (leg + 1) * QUARTER], roots[(leg + 1) * turn]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = 0; b < BUTTERFLIES; ++b) {
      const uint i = LOCAL_ID(0) + b * GROUP, first = 4 * i - 3 * (i & span - 1);
      const float2 even_sum = held[b][0] + held[b][2], even_difference = held[b][0] - held[b][2];
      const float2 odd_sum = held[b][1] + held[b][3], odd_difference = held[b][1] - held[b][3];
      const float2 turned = (float2)(odd_difference.y, -odd_difference.x);
      points[first] = even_sum + odd_sum;
      points[first + span] = even_difference + turned;
      points[first + 2 * span] = even_sum - odd_sum;
      points[first + 3 * span] = even_difference - turned;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  FOR_SHARE(i, POINTS) spectra[GROUP_ID(0) * POINTS + i] = points[i];
}
