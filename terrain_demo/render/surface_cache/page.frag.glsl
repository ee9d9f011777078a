// Bakes one surface page: the ground's material, with no light in it (see page_alpha.glsl).
#include "tone.glsl"
#include "page_alpha.glsl"
#include "shares.glsl"
#include "cover.glsl"

uniform sampler2D shape, shade;
uniform sampler2DArray page_cover;  // tiles.py packs it
uniform vec2 page_corner, page_extent;
uniform bool is_shaded, is_painted, has_currents;
uniform sampler2D height_colours;
uniform vec2 height_range;  // metres at its two ends

in vec2 uv;
layout(location = 0) out vec4 material;
layout(location = 1) out vec4 relief;
#if defined(TEXTURED) && !defined(SIMPLE)
layout(location = 2) out vec4 first_shares;
layout(location = 3) out vec4 second_shares;
#endif

const vec3 DEEP_WATER = vec3(0.006, 0.027, 0.044), SHOAL = vec3(0.01, 0.052, 0.054), MURK = vec3(0.6, 0.26, 0.26);

vec2 baked_texel() {
    return page_extent * vec2(dFdx(uv.x), dFdy(uv.y));
}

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
    vec4 third = texture(page_cover, vec3(uv, 2));
    ivec2 texels = textureSize(shape, 0), nearest = ivec2(uv * vec2(texels));
    float packed_depth = first.a * 2.0 - 1.0;
    Ground ground = Ground(
        page_corner + uv * page_extent, form.xy, form.z, page_extent.x / float(texels.x),
        first.r, first.g * 2.0 - 1.0, first.b, -DRY_DEPTH * packed_depth / max(1.0 - abs(packed_depth), 1e-3), second.r,
        texelFetch(page_cover, ivec3(nearest, 1), 0).g, second.b, form.w,
        second.a, third.r, third.g, third.b * 2.0 - 1.004, third.a * 2.0 - 1.004
    );
#ifdef TEXTURED
#ifdef HEIGHT_COLOURS
    vec2 on_scale = vec2((ground.height - height_range.x) / (height_range.y - height_range.x), 0.5);
    Surface surface = plain(SOIL, PAINT_ALBEDO * to_linear(textureLod(height_colours, on_scale, 0.0).rgb), 0.0);
#else
    Surface surface = cover(ground);
    plough(surface, ground);
#endif
    vec4 paint = is_painted ? texture(page_cover, vec3(uv, 3)) : vec4(0.0);
    lay(surface, plain(SOIL, PAINT_ALBEDO * to_linear(paint.rgb), surface.rock), vec3(1.0), paint.a);
#else
    Surface surface = plain(SOIL, vec3(0.3), 0.0);
#endif
    // A page holds depths only to 20 metres, so even the coarsest shore must end before that.
    float wet = smoothstep(-0.05, 0.1 + min(0.02 * ground.texel, 10.0), ground.depth);
    surface.albedo = mix(water_colour(ground), surface.albedo, exp(-max(ground.depth, 0.0) * MURK));

#if defined(HEIGHT_COLOURS) && defined(TEXTURED)
    float smoothness = 1.0;
#elif defined(DRAPED) && defined(TEXTURED)
    float smoothness = paint.a;  // a user's image gets none of the detail that is made up for bare ground
#elif defined(TEXTURED) && !defined(SIMPLE)
    float smoothness = smoothstep(0.1, 0.5, gloss(surface, ground.place));
#else
    float smoothness = 0.0;
#endif
    // Eight bits would show as bands on smooth snow under a low sun.
    float dither = (pixel_noise(gl_FragCoord.xy) - 0.5) / 255.0;
    float dry_kind = mix(mix(SOFT_GROUND, HARD_GROUND, surface.rock), SMOOTH_GROUND, smoothness);
    material = vec4(sqrt(surface.albedo), mix(dry_kind, WATER, wet));

    vec3 land_normal = normalize(vec3(-ground.slope, 1.0));
    vec3 normal = normalize(land_normal + vec3(0.7 * surface.tilt, 0.0));
#if defined(TEXTURED) && !defined(SIMPLE)
    pack_shares(surface.shares, land_normal + 2.0 * dither, first_shares, second_shares);
#endif
    float open = (is_shaded ? texture(shade, uv).r : 1.0) * (1.0 + 0.45 * min(ground.ridge, 0.3));
    // Water runs down its own surface. In the shallows, that slope is partly the bank's.
    float fall = length(ground.slope);
    float off_bank = smoothstep(0.7, 1.6, ground.depth / (ground.texel * length(gradient(ground.depth)) + 1e-3));
    float speed = mix(CALM_CURRENT, 1.0, smoothstep(0.015, 0.16, fall) * off_bank);
    vec2 current = -ground.slope / (fall + 0.0004) * speed * smoothstep(0.0, 0.8, ground.depth) * float(has_currents);
    float shore = 1.0 - smoothstep(0.0, 1.4, ground.depth);
    relief = vec4(0.5 + 0.5 * mix(normal.xy, current, wet) + dither * (1.0 - wet), 0.8 * open,
        mix(packed_growth(surface.canopy, surface.sward), packed_shore(shore), wet));
}
