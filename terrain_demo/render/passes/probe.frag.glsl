// The fraction of a probe's disc that the world does not hide, sampled on a golden-angle spiral.
#include "clouds.glsl"
#include "haze.glsl"
#include "screen_ray.glsl"
#include "world_depth.glsl"

uniform sampler2D cloud_view;

flat in vec4 probe;
out vec4 pixel;

const int TAPS = 128;
const float GOLDEN_ANGLE = 2.39996323;

void main() {
    float clear = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float turn = GOLDEN_ANGLE * float(tap);
        vec2 at = probe.xy + probe.z * sqrt((float(tap) + 0.5) / float(TAPS)) * vec2(cos(turn), sin(turn));
        ivec2 texel = ivec2(floor(at)), inside = clamp(texel, ivec2(0), DEPTH_SIZE - 1);
        clear += float(texel == inside && texelFetch(world_depth, inside, 0).r >= probe.w);
    }
    // Clouds and fog leave no depth, but they dim what is behind them.
    float distance = probe.w < 1.0 ? near / (1.0 - probe.w / WORLD_DEPTH * (1.0 - near / far)) : far;
    vec2 uv = probe.xy / vec2(DEPTH_SIZE);
    vec3 position = ray_through(uv) * distance;
#ifdef FOG
    clear /= 1.0 + fog_depth(position, distance, 0.0) + murk * air_depths(position).y;
#endif
#ifdef HDR
    clear *= textureLod(cloud_view, uv, 0.0).a;
#endif
    if (probe.w == 1.0) clear *= past_clouds(vec3(0.0));
    pixel = vec4(clear / float(TAPS));
}
