// How much of the light reaches a point past the land, the props and the trees. See terrain_demo/shadows.
#include "frame.glsl"
#include "fast_math.glsl"

uniform sampler2DArray land_shadows;
uniform sampler2DShadow shadow_map;

// The clipmap's finest level that covers a point. The fraction is how near the point is to that level's edge.
float land_level(vec3 position) {
    return max(rough_log2((length(position) + land_lag) / (LAND_RADIUS * min(land_texel.x, land_texel.y))) + 1.05,
        land_levels.x);
}

// A texel of one level, with the channels of shadows/sweep.py.
vec4 land_at(vec3 position, float level) {
    vec2 texel = (position.xy / land_texel + eye_in_land) * power_of_two(-int(level)) + 0.5;
    return textureLod(land_shadows, vec3(texel / LAND_SIDE, level), 0.0);
}

// From one level: the light that the land lets through, and the sky that it leaves open.
vec2 land_shade_in(vec3 position, float level) {
    vec4 found = land_at(position, level);
    // The texels miss the ground's finer shape, so the edge is softened by a part of their width.
    float doubt = 0.22 * land_texel.x * power_of_two(int(level));
    return vec2(smoothstep(found.x - 1.6 * doubt, found.y - 0.2 * doubt, eye_height + position.z), found.z);
}

// `noise` runs from 0 to 1. It picks between two levels, unless FINE_SHADOWS blends them.
vec2 land_shade(vec3 position, float noise) {
#ifdef SHADOWS
    float place = land_level(position);
    float level = floor(place), next = smoothstep(0.55, 1.0, place - level);
#ifndef FINE_SHADOWS
    vec2 shade = land_shade_in(position, min(level + step(1.0 - next, 0.999 * noise), land_levels.y));
#else
    vec2 shade = mix(land_shade_in(position, min(level, land_levels.y)),
        land_shade_in(position, min(level + 1.0, land_levels.y)), next);
#endif
    return mix(shade, vec2(1.0), smoothstep(0.6, 1.0, place - land_levels.y));
#else
    return vec2(1.0);
#endif
}

#ifdef CASCADES
#ifdef SIMPLE
const float NEAREST_CASCADE = 4.0 * FIRST_CASCADE, LAST_CASCADE = 2.0;
#else
const float NEAREST_CASCADE = FIRST_CASCADE, LAST_CASCADE = 3.0;
#endif

// One filtered comparison. `at` is in a cascade's square, from -1 to 1.
float shadow_tap(vec3 at, float number) {
    return textureLod(shadow_map, vec3((0.5 + 0.5 * at.x + number) / shadow_squares, 0.5 + 0.5 * at.yz), 0.0);
}

float cascade_shade(vec3 position, vec3 normal, float number) {
    vec3 centre = number < 0.5 ? cascades[0].xyz : number < 1.5 ? cascades[1].xyz : number < 2.5 ? cascades[2].xyz
        : cascades[3].xyz;
    float half_side = CASCADE_MARGIN * NEAREST_CASCADE * power_of_two(2 * int(number));
    float texel = 2.0 * half_side / shadow_texels;
    // Looked up a little way off the surface, which would otherwise shade itself in stripes.
    vec3 off = position + 1.6 * texel * normal - centre;
    vec3 at = vec3(vec2(dot(off, light_across), dot(off, light_up)) / half_side,
        (dot(off, light_away) - 0.6 * texel) / CASCADE_DEPTH);
#ifdef SIMPLE
    return shadow_tap(at, number);
#else
    vec3 turn = vec3(0.6, -0.6, 0.0) * 2.0 / shadow_texels;
    return 0.25 * (shadow_tap(at + turn.xxz, number) + shadow_tap(at + turn.xyz, number)
        + shadow_tap(at + turn.yxz, number) + shadow_tap(at + turn.yyz, number));
#endif
}
#endif

// As `object_shade`, from the cascade numbered `first` and those beyond it.
float shade_from_cascade(float first, vec3 position, vec3 normal, float noise) {
#ifdef CASCADES
    float place = max(0.5 * rough_log2(length(position) / NEAREST_CASCADE) + 1.03, first);
    if (place >= LAST_CASCADE + 1.0) return 1.0;
    float number = min(floor(place), LAST_CASCADE), next = smoothstep(0.7, 1.0, place - number);
#ifndef FINE_SHADOWS
    float shade = cascade_shade(position, normal, min(number + step(1.0 - next, 0.999 * noise), LAST_CASCADE));
#else
    float shade = cascade_shade(position, normal, number);
    if (next > 0.0) shade = mix(shade, cascade_shade(position, normal, min(number + 1.0, LAST_CASCADE)), next);
#endif
    return mix(shade, 1.0, smoothstep(0.7, 1.0, place - LAST_CASCADE));
#else
    return 1.0;
#endif
}

// The light that props and trees let through. `normal` may be zero for what casts no shadow on itself.
float object_shade(vec3 position, vec3 normal, float noise) {
    return shade_from_cascade(0.0, position, normal, noise);
}

// 0 under a roof and 1 in the open, from the square that looks down on the props.
float open_above(vec3 position) {
#if defined(CASCADES) && !defined(SIMPLE)
    if (cascades[4].w == 0.0) return 1.0;
    vec3 off = position - cascades[4].xyz;
    return shadow_tap(vec3(vec2(-off.y, off.x) / (CASCADE_MARGIN * ROOF_RADIUS), -off.z / CASCADE_DEPTH), 4.0);
#else
    return 1.0;
#endif
}

// The sky that the props leave open. Each tap asks whether a point on a cone above the surface is inside a building.
float open_between_props(vec3 position, vec3 normal) {
#if defined(CASCADES) && !defined(SIMPLE)
#ifdef FINE_SHADOWS
    const int TAPS = 10;
#else
    const int TAPS = 5;
#endif
    float near = 1.0 - smoothstep(0.6, 1.0, length(position) / ROOF_RADIUS), open = 0.0;
    if (near * cascades[4].w == 0.0) return 1.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float radius = 0.7 + 7.5 * float(tap * tap) / float(TAPS * TAPS), turn = 2.39996323 * float(tap);
        open += open_above(position + normal * (0.4 + 0.7 * radius) + vec3(cos(turn), sin(turn), 0.5) * radius);
    }
    return mix(1.0, open / float(TAPS), 0.85 * near);
#else
    return 1.0;
#endif
}
