// A 3x3 binomial blur, under a faint copy of the image that is moved by `shift` and wraps around.
constant sampler_t blending = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel __attribute__((GROUP_IN_PLANE)) void image_filter(write_only image2d_t out, read_only image2d_t in,
                                                         sampler_t wrapping, int shift) {
  const int2 pixel = (int2)(GLOBAL_ID(0), GLOBAL_ID(1)), size = get_image_dim(in);
  if (pixel.x >= size.x || pixel.y >= size.y) return;

  // A sample at a corner is the mean of the four pixels that meet there.
  const float2 corner = convert_float2(pixel);
  float4 corners = 0;
  UNROLLED(i, 4) corners += read_imagef(in, blending, corner + (float2)(i % 2, i / 2));

  const float4 copy = read_imagef(in, wrapping, (corner + (shift + 0.5f)) / convert_float2(size));
  write_imagef(out, pixel, mix(corners / 4, copy, 0.25f));
}
