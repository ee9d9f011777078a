// How plants move in the wind, and where a tree's mesh takes over from its impostor.
#include "frame.glsl"

const float TURN = 6.2831853;

// The wind at a place, from about 0 to 1: gusts that run downwind. They repeat in 1024 metres and in the
// period of `seconds`, so nothing jumps where those wrap round.
float gust(uvec2 place) {
    vec2 at = vec2(place & 0xFFFFFu) / float(0x100000);
    float front = sin(TURN * (dot(at, vec2(21.0, 8.0)) - 0.13 * seconds) + 1.5 * sin(TURN * dot(at, vec2(-7.0, 17.0))));
    float ripple = sin(TURN * (dot(at, vec2(131.0, 59.0)) - 0.55 * seconds) + 2.0 * sin(TURN * dot(at, vec2(-43.0, 90.0))));
    return 0.5 + 0.3 * front + 0.2 * ripple * (0.7 + 0.3 * front);
}

// The wind's direction, times a strength that levels off towards 1 in a gale.
vec2 breeze() {
    return wind / (length(wind) + 5.0);
}

// How far the wind moves a tree's top, in its heights.
vec3 tree_lean(uvec2 place, float tint) {
    return vec3(breeze() * (0.035 * gust(place) + 0.012 * sin(TURN * (0.3 * seconds + tint))), 0.0);
}

// The share of a tree's pixels that its mesh draws. Its impostor draws the others.
float mesh_share(vec3 middle, float size) {
    float range = mesh_range * (MIN_MESH_RANGE + size * MESH_RANGE_PER_METRE);
    return clamp(6.0 - 6.0 * length(middle - lod_eye) / max(range, 1e-6), 0.0, 1.0);
}

// From 0 to 1: how much the eye is near and below a crown. There it sees the light that the leaves pass on.
float under_crown(vec3 middle, float size) {
    return (1.0 - smoothstep(20.0, 400.0, length(middle))) * smoothstep(-0.6, 0.1, middle.z / size);
}

// That light, for each part of the key light, at a height in the tree from 0 to 1.
vec3 passed_on(float height) {
    return mix(vec3(0.15, 0.14, 0.06), vec3(0.2, 0.19, 0.045), clamp(height, 0.0, 1.0));
}

// With SIMPLE, impostors take no shadows. This stands for those that a wood casts on its own trunks.
float low_in_shade(float height, float below) {
    return 1.0 - below * (1.0 - clamp(height, 0.0, 1.0));
}
