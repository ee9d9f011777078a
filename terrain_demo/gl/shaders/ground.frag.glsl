#include "frame.glsl"
#include "air.glsl"
#include "surface.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

out vec4 pixel;

void main() {
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
    pixel = vec4(hazed(surface().rgb, position, air), 1.0);
#endif
}
