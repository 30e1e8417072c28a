// A pixel travels as the bits of its four channels. `kind` is 'f', 'i' or 'u', as in the functions' names.
kernel void read_pixels(global uint4* pixels, global const float2* places, read_only image2d_t image,
                        sampler_t sampler, int kind) {
  const size_t item = get_global_id(0);
  if (kind == 'f') pixels[item] = as_uint4(read_imagef(image, sampler, places[item]));
  if (kind == 'i') pixels[item] = as_uint4(read_imagei(image, sampler, places[item]));
  if (kind == 'u') pixels[item] = read_imageui(image, sampler, places[item]);
}

kernel void write_pixels(write_only image2d_t image, global const uint4* pixels, int kind) {
  const int item = get_global_id(0);
  const int2 place = (int2)(item % get_image_width(image), item / get_image_dim(image).x % get_image_height(image));
  if (kind == 'f') write_imagef(image, place, as_float4(pixels[item]));
  if (kind == 'i') write_imagei(image, place, as_int4(pixels[item]));
  if (kind == 'u') write_imageui(image, place, pixels[item]);
}

// All three hold the same pixels in the same order.
kernel void read_shapes(global float4* pixels, read_only image1d_t line, read_only image2d_array_t layers,
                        read_only image3d_t volume) {
  const int item = get_global_id(0), count = get_global_size(0);
  const int4 extent = get_image_dim(volume);
  const int4 place = (int4)(item % extent.x, item / extent.x % extent.y, item / extent.x / extent.y, 0);
  pixels[item] = read_imagef(line, item % get_image_width(line));
  pixels[count + item] = read_imagef(layers, (int4)(place.xy, place.z % (int)get_image_array_size(layers), 0));
  pixels[2 * count + item] = read_imagef(volume, (int4)(place.xy, place.z % get_image_depth(volume), 0));
}
