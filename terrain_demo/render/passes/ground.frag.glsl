// Dry ground: its surface page and detail texture, seen through fog.
#include "frame.glsl"
#include "fog.glsl"
#include "surface.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

out vec4 pixel;

void main() {
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
    pixel = vec4(fogged(surface().rgb, position, fog), 1.0);
#endif
}
