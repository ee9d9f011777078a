// The world's depth buffer, for passes that draw somewhere else.
#include "frame.glsl"

#ifdef MULTISAMPLED
uniform sampler2DMS world_depth;
#define DEPTH_SIZE textureSize(world_depth)
#else
uniform sampler2D world_depth;
#define DEPTH_SIZE textureSize(world_depth, 0)
#endif

// NEARNESS over the depth in metres of what is nearest in a pixel, or 0 for sky. It is linear on the screen.
float nearness_at(ivec2 pixel) {
    float stored = texelFetch(world_depth, pixel, 0).r;
#ifdef MULTISAMPLED
    for (int other = 1; other < 4; other++) stored = min(stored, texelFetch(world_depth, pixel, other).r);
#endif
    return stored < 1.0 ? NEARNESS * mix(1.0 / near, 1.0 / far, min(stored / WORLD_DEPTH, 1.0)) : 0.0;
}
