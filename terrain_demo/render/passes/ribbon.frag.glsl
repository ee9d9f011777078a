// A pixel near a ribbon's segment. Its depth is its distance from the segment, so the nearest segment wins it.
#include "shadows.glsl"
#include "world_depth.glsl"

uniform vec2 opacities;  // behind a hill, and in sight
uniform float fade_distance;  // metres

flat in vec4 ends;
flat in vec2 nearnesses, radii;
flat in vec4 colour, outline;
flat in int serial;
out vec4 pixel;

#if defined(PLANTS) && defined(SHADOWS)
const float FLATTEST = 0.07, STEPS = 6.0;

// From 0 to 1: how surely a stretch of a ray passes through the land, by the heights in the shadows' clipmap.
float through_land(vec3 ray, float first, float last) {
    float level = floor(land_level(ray * last)), stride = (last - first) / STEPS, deepest = 0.0;
    for (float taken = 0.5; taken < STEPS && level <= land_levels.y; taken++) {
        float depth = first + taken * stride;
        deepest = max(deepest, land_at(ray * depth, level).w - eye_height - ray.z * depth);
    }
    float doubt = land_texel.x * (level > 0.0 ? 0.15 * power_of_two(int(level)) : 0.05);
    return smoothstep(doubt, 1.5 * doubt, deepest);
}
#else
const float FLATTEST = 0.15;
#endif

// How much of a point on the line shows, from 0 to 1. What stands just in front of it does not count: that is
// the plants over it, or the ground's mesh where it strays. Both reach further along a ray that is nearly level.
float in_sight(vec2 at, vec3 ray, float depth) {
    float nearness = nearness_at(clamp(ivec2(at), ivec2(0), DEPTH_SIZE - 1));
    float gap = nearness > 0.0 ? depth - NEARNESS / nearness : 0.0;
    float slack = (0.5 + 3.0 * depth / focal) / clamp(abs(ray.z), 0.15, 1.0) + 0.01 * depth;
#ifdef PLANTS
    float with_plants = slack + MAX_PLANT_HEIGHT / clamp(abs(ray.z), FLATTEST, 1.0);
    float seen = 1.0 - smoothstep(with_plants, 1.3 * with_plants, gap);
#ifdef SHADOWS
    // The depth cannot tell a tree from a small hill.
    if (seen > 0.0 && gap > slack) seen *= 1.0 - through_land(ray, depth - gap, depth - slack);
#endif
    return seen;
#else
    return 1.0 - smoothstep(slack, 1.3 * slack, gap);
#endif
}

// The share of a pixel that a band covers, which is right even for a band thinner than the pixel.
float covered(float radius, float distance) {
    return clamp(radius + 0.5 - distance, 0.0, min(2.0 * radius, 1.0));
}

void main() {
    vec2 run = ends.zw - ends.xy;
    float share = clamp(dot(gl_FragCoord.xy - ends.xy, run) / max(dot(run, run), 1e-6), 0.0, 1.0);
    vec2 middle = ends.xy + share * run;
    float distance = length(gl_FragCoord.xy - middle), depth = 1.0 / mix(nearnesses.x, nearnesses.y, share);
    if (distance > radii.y + 0.5) discard;
    vec2 on_screen = 2.0 * middle / vec2(DEPTH_SIZE) - 1.0;
    vec3 ray = view_forward + on_screen.x * view_right + on_screen.y * view_up;
    // The whole width is hidden or shown together, or the ground in front would cut off its lower half.
    float seen = in_sight(middle, ray, depth), opacity = mix(opacities.x, opacities.y, seen);
    opacity *= 1.0 - max(smoothstep(0.9, 1.0, depth / far), smoothstep(0.65, 1.0, depth * length(ray) / fade_distance));
    if (opacity <= 0.0) discard;
    // Two segments are equally near at their join. The serial number settles that, so that only one is blended.
    float rank = floor(1023.0 * distance / (radii.y + 0.5)) + (seen < 0.5 ? 1024.0 : 0.0);
    gl_FragDepth = (1024.0 * rank + float(serial & 1023) + 0.5) / 2097152.0;
    float inner = covered(radii.x, distance);
    pixel = opacity * (colour * inner + outline * (covered(radii.y, distance) - inner));
}
