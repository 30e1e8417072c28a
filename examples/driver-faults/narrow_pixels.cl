// A format without alpha is read with an alpha of 1.
kernel void narrow_pixels(global uint* out, read_only image2d_t image) {
  *out = read_imageui(image, (int2)0).w;
}
