// read_imagef converts a channel of halves to float.
kernel void narrow_half_pixels(global float* out, read_only image2d_t image) {
  *out = read_imagef(image, (int2)0).x;
}
