// In a file of its own, because it does not build on a device without images.
DEFINE_SUMS(uint)

#define BAND (CPU_SHAPE ? 1 : 8)

// A GPU stores an image in two-dimensional blocks, so its work-items walk bands of several rows.
kernel void read_image(global uint* sums, read_only image2d_t image, uint width_bits, TILE_PARAMETERS) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  uint4 sum = 0;
  FOR_TILE(i, 1) {
    const uint column = (uint)i / BAND;
    const int2 place = (int2)(column & (1 << width_bits) - 1, (column >> width_bits) * BAND + (uint)i % BAND);
    sum += as_uint4(read_imagef(image, nearest, place));
  }
  STORE_GROUP_SUM(uint, sums, sum.x + sum.y + sum.z + sum.w);
}
