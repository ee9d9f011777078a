// Bakes one surface page: lit colour, and in alpha the kind of surface (see page_alpha.glsl).
#include "frame.glsl"
#include "light.glsl"
#include "page_alpha.glsl"
#include "cover.glsl"

uniform sampler2D shape, shade;
uniform sampler2DArray page_cover;  // tiles.py packs it
uniform vec2 page_corner, page_extent;
uniform bool is_shaded, is_painted;

in vec2 uv;
out vec4 pixel;

const vec3 DEEP_WATER = vec3(0.006, 0.027, 0.044), SHOAL = vec3(0.014, 0.075, 0.07), MURK = vec3(0.75, 0.3, 0.28);

// The water's albedo: greener over shoals, and paler in the streaks where the wind ruffles it.
vec3 water_colour(Ground ground) {
#ifdef TEXTURED
    vec3 wind = texture(variation, ground.place / (VARIATION_PERIOD * vec2(1.0, 0.5))).rgb * 2.0 - 1.0;
#else
    vec3 wind = vec3(0.0);
#endif
    float shoal = 1.0 - smoothstep(2.0, 16.0 + 4.0 * wind.b, ground.depth);
    return mix(DEEP_WATER, SHOAL, shoal) + vec3(0.007, 0.011, 0.014) * smoothstep(-0.1, 0.5, wind.r + 0.5 * wind.g);
}

void main() {
    vec4 form = texture(shape, uv), first = texture(page_cover, vec3(uv, 0)), second = texture(page_cover, vec3(uv, 1));
    ivec2 texels = textureSize(shape, 0), nearest = ivec2(uv * vec2(texels));
    float packed_depth = second.r * 2.0 - 1.0;
    Ground ground = Ground(
        page_corner + uv * page_extent, form.xy, form.z, page_extent.x / float(texels.x),
        first.g, first.b * 2.0 - 1.0, first.a, -DRY_DEPTH * packed_depth / max(1.0 - abs(packed_depth), 1e-3), second.g,
        texelFetch(page_cover, ivec3(nearest, 1), 0).b, second.a, form.w
    );
#ifdef TEXTURED
    Surface surface = cover(ground);
    vec4 paint = is_painted ? texture(page_cover, vec3(uv, 2)) : vec4(0.0);
    // Pictures from the air have daylight in them already, so they are taken as a little darker.
    lay(surface, Surface(0.8 * to_linear(paint.rgb), vec2(0.0), surface.rock, 0.0, SOIL), vec3(1.0), paint.a);
    float glossy = smoothstep(0.1, 0.5, gloss(surface, ground.place));
#else
    Surface surface = Surface(vec3(0.3), vec2(0.0), 0.0, 0.0, SOIL);
    float glossy = 0.0;
#endif
    float wet = smoothstep(-0.05, 0.1 + 0.02 * ground.texel, ground.depth);
    surface.albedo = mix(water_colour(ground), surface.albedo, exp(-max(ground.depth, 0.0) * MURK));

    vec3 cast_on = is_shaded ? texture(shade, uv).rgb : vec3(1.0);
    // A canopy is the trees' own tops, and has their shadows baked into it already.
    float sunny = first.r * cast_on.b * mix(cast_on.r, 0.55 + 0.2 * cast_on.r, surface.canopy);
#if defined(DRAPED) && defined(TEXTURED)
    // A user's image gets light and shadow, but none of the detail that is made up for bare ground.
    ground.strata *= 1.0 - paint.a;
    float smoothness = paint.a;
#else
    float smoothness = glossy * sunny;
#endif
#ifdef LIT
    vec3 normal = normalize(normalize(vec3(-ground.slope, 1.0)) + vec3(0.7 * surface.tilt * (1.0 - wet), 0.0));
    vec3 light = light_on(normal, sunny, cast_on.g * (1.0 + 0.45 * min(ground.ridge, 0.3)));
    // In sandstone country, a wall in shade faces one in the sun, and glows with its light.
    float shade = 1.0 - sunny * smoothstep(0.0, 0.5, dot(normal, sun));
    light += sunlight * vec3(0.12, 0.1, 0.09) * ground.strata * shade * (1.4 - normal.z) * smoothstep(0.0, 0.3, sun.z);
#else
    vec3 light = vec3(1.2);
#endif
    float dry_kind = mix(mix(SOFT_GROUND, HARD_GROUND, surface.rock), SMOOTH_GROUND, smoothness);
    float wet_kind = mix(SHADED_WATER, SUNLIT_WATER, sunny);
    pixel = vec4(to_display(surface.albedo * light), mix(dry_kind, wet_kind, wet));
}
