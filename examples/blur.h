#pragma once

#ifndef RADIUS
#define RADIUS 1
#endif

// The pixel at (x, y), or the nearest one inside the picture.
float pixel(__global const float* picture, int x, int y, int2 size) {
  return picture[clamp(y, 0, size.y - 1) * size.x + clamp(x, 0, size.x - 1)];
}
