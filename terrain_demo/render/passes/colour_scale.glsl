// Ground whose colour stands for a number. It is lit as a map is, so that it can be matched to the legend:
// level ground in the open has just the legend's colour, and light and shade change only its brightness.
#include "surroundings.glsl"

const float DEEPEST_SHADE = 0.5, BRIGHTEST = 1.14, CAST_SHADOW = 0.16;  // factors on the displayed colour
const float HAZE_KEPT = 0.15;

// The radiance that is displayed as the colour that a page was painted with.
vec3 as_painted(vec3 albedo, float shade) {
    // Two of Newton's steps undo `to_linear`.
    vec3 linear = albedo / PAINT_ALBEDO, colour = sqrt(linear) + 1e-4;
    for (int each = 0; each < 2; each++) colour -= (to_linear(colour) - linear) / (colour * (1.4 + 0.9 * colour));
    return from_display(clamp(colour * shade, 0.0, 0.985));
}

// A factor for the displayed colour. `key_share` is the part of the key light that the land lets through.
float relief_shade(vec3 normal, float key_share, float open) {
    // The light keeps its bearing but not its height, so the relief shows as well at noon as at sunset.
    vec3 light = vec3(0.8 * normalize(key.xy + 1e-5), 0.6);
    float facing = dot(normal, light) - light.z, shade = 1.0 + facing * (facing > 0.0 ? 0.35 : 0.55);
    shade -= 0.25 * (1.0 - normal.z) + 0.12 * max(1.0 - open, 0.0);
    shade *= 1.0 - CAST_SHADOW * (1.0 - key_share) * smoothstep(0.05, 0.3, key.z) * (1.0 - overcast);
    return clamp(shade, DEEPEST_SHADE, BRIGHTEST);
}

// Thin the haze over such ground, but not where it is thick enough to hide the land's far limit or its edge.
Haze thinned(Haze haze, float amount) {
    float clear = haze.clear.r;
    float kept = mix(1.0, HAZE_KEPT, amount * smoothstep(0.05, 0.75, clear));
    return Haze(mix(vec3(1.0), haze.clear, kept), haze.glow * kept);
}
