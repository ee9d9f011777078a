// A corner of a plant's impostor: a quad that faces the eye, and shows the atlas picture nearest that angle.
#include "frame.glsl"
#include "fog.glsl"
#include "light.glsl"
#include "place.glsl"

in uvec2 place;
in float height;
in uint tag;  // lod/plant_mesh.py packs it

out vec2 atlas_uv;
flat out vec3 sun_in_view, shaded, sunlit, fog_light;
#ifdef DEPTH
out vec3 position;
#endif

const vec2 CELLS = vec2(6.0, 8.0);  // the atlas has a column for each species, and a row for each elevation

uint field(int shift, int bits) {
    return tag >> shift & (1u << bits) - 1u;
}

float fraction(int shift, int bits) {
    return float(field(shift, bits)) / float((1 << bits) - 1);
}

// Half the width of a species' quad, in heights. A tight quad has fewer empty pixels to shade.
float half_width(int species) {
    return species == SPRUCE ? 0.24 : species == FIR || species == BIRCH ? 0.31 : species == BEECH ? 0.42 : 0.53;
}

void main() {
    vec3 foot = from_eye(place, height);
    float species = float(field(SPECIES_SHIFT, SPECIES_BITS)), tint = fraction(TINT_SHIFT, TINT_BITS);
    float draw_distance = fraction(RANGE_SHIFT, RANGE_BITS) * MAX_DRAW_DISTANCE * page_range / PLANT_RANGE;
    // Near its draw distance a plant shrinks into the canopy that is baked into the ground's page.
    float size = fraction(SIZE_SHIFT, SIZE_BITS) * MAX_PLANT_HEIGHT * sqrt(clamp(4.0 - 4.0 * length(foot) / draw_distance, 0.0, 1.0));
    vec3 middle = foot + vec3(0.0, 0.0, 0.5 * size);

    vec3 to_eye = normalize(-middle);
    to_eye.z = max(to_eye.z, 0.0);
    vec3 right = normalize(vec3(-to_eye.y, to_eye.x + 1e-6, 0.0)), up = cross(normalize(to_eye), right);
    // Each plant changes atlas row at an angle of its own, so that a wood never changes all at once.
    float elevation = to_eye.z * (5.3 + 1.9 * to_eye.z * to_eye.z * to_eye.z);
    float view = min(floor(elevation + 0.25 + 0.5 * fract(tint * 7.0)), 7.0);

    vec2 corner = (vec2(tag & 1u, tag >> 1 & 1u) * 2.0 - 1.0) * vec2(half_width(int(species)), 0.53);
    float flip = field(TINT_SHIFT, 1) == 0u ? 1.0 : -1.0;
    atlas_uv = (vec2(species, 7.0 - view) + 0.5 + corner * vec2(flip, 1.0) / 1.1) / CELLS;
    // Drawn a little towards the eye, at the same size on screen, so that a slope does not cut it.
    vec3 point = (middle + (right * corner.x + up * corner.y) * size) * max(1.0 - 0.3 * size / length(middle), 0.5);
    gl_Position = clip_matrix * vec4(point, 1.0);
#ifdef DEPTH
    position = point;
#endif

    vec3 hue = vec3(0.74, 0.66, 0.74) * exp((tint - 0.5) * vec3(0.55, 0.2, -0.1) + (fract(tint * 13.0) - 0.5) * 0.4);
#ifdef LIT
    shaded = to_display(hue * 0.1 * light_on(vec3(0.0, 0.0, 1.0), 0.0, 1.15));
    sunlit = to_display(hue * 0.1 * light_on(sun, 1.15 * fraction(SUN_SHIFT, SUN_BITS), 1.15));
#else
    shaded = sunlit = to_display(hue * 0.12);
#endif
    // Light and fog are the same all over one plant, so the fragment shader has only to mix them.
    float fog = optical_depth(middle);
    fog_light = fogged(vec3(0.0), middle, fog);
    vec3 clear = (fogged(vec3(1.0), middle, fog) - fog_light) / to_display(vec3(0.1 / 1.25));
    shaded *= clear * 0.88;
    sunlit *= clear * 0.88;
    sun_in_view = vec3(dot(sun, right) * flip, dot(sun, up), dot(sun, to_eye));
}
