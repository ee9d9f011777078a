// The fraction of a probe's disc that the world does not hide, sampled on a golden-angle spiral.
#include "frame.glsl"
#include "clouds.glsl"

#ifdef MULTISAMPLED
uniform sampler2DMS world_depth;
#define SIZE textureSize(world_depth)
#else
uniform sampler2D world_depth;
#define SIZE textureSize(world_depth, 0)
#endif

flat in vec4 probe;
out vec4 pixel;

const int TAPS = 128;
const float GOLDEN_ANGLE = 2.39996323;

void main() {
    float clear = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float turn = GOLDEN_ANGLE * float(tap);
        vec2 at = probe.xy + probe.z * sqrt((float(tap) + 0.5) / float(TAPS)) * vec2(cos(turn), sin(turn));
        ivec2 texel = ivec2(floor(at)), inside = clamp(texel, ivec2(0), SIZE - 1);
        clear += float(texel == inside && texelFetch(world_depth, inside, 0).r >= probe.w);
    }
    // The sun is also dimmed by clouds, which leave no depth.
    float cloud = probe.w < 1.0 ? 0.0 : cloud_cover(sun, textureLod(clouds, cloud_place(sun), 0.0).r - CLEAR_SKY);
    pixel = vec4(clear / float(TAPS) * (1.0 - 0.75 * cloud));
}
