// The ground, and the bed of any water: its page and detail texture, lit and seen through haze.
#include "surroundings.glsl"
#include "surface.glsl"
#include "tint.glsl"
#if defined(TEXTURED) && !defined(SIMPLE) && !defined(WIREFRAME) && !defined(DEPTH)
#define CLOSE_UP
#include "close_up.glsl"
#endif
#ifdef CONTOURS
#include "contours.glsl"
#endif
#ifdef COLOUR_SCALE
#include "colour_scale.glsl"
#endif
#ifdef PIXEL_ERROR
#include "error.glsl"
#endif
#ifdef DEPTH
#include "depth.glsl"
#endif

out vec4 pixel;

// The square roots of the albedos of a forest's floor.
const vec3 DEAD_LEAVES = vec3(0.41, 0.33, 0.22), MOSS = vec3(0.29, 0.32, 0.16);
const vec3 THROUGH_LEAVES = vec3(0.18, 0.2, 0.085);

// From 0 to 1: how far the eye is among the trees that are all drawn, where the ground is the forest's floor.
// Further off they thin out (see terrain/vegetation.py), and the ground stands in for them with its canopy.
float under_trees() {
#if defined(PLANTS) && defined(TEXTURED)
    float range = 210.0 * page_range, away = min(dot(position, position) / (range * range), 1.0);
    return (1.0 - away) * (1.0 - away);
#else
    return 0.0;
#endif
}

// The ground's radiance. The haze is thinned where it would spoil a colour scale.
vec3 shaded(inout Haze haze) {
#if defined(LIT) || defined(TEXTURED)
    vec4 colour = page(0.0), form = page(1.0);
#else
    vec4 colour = vec4(0.44), form = vec4(0.5);
#ifdef CONTOURS
    colour.a = page(0.0).a;
#endif
#endif
    float dry = 1.0 - wetness_of(colour.a), wooded = canopy_of(form.a) * dry;
    float litter = wooded * under_trees(), canopy = wooded - litter;
    // Moss grows where the canopy's texture has its gaps.
    float leafy = clamp(6.0 * colour.g - 0.45, 0.25, 1.0);
    colour.rgb = mix(colour.rgb, mix(MOSS, DEAD_LEAVES, leafy), litter);
    vec2 tilt = (form.xy * 2.0 - 1.004) * dry;
    vec3 normal = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0)));
    float detail = 0.0;
#ifdef WIREFRAME
    colour.rgb *= 0.45;  // or the lines are lost against the sky
#elif defined(TEXTURED)
#ifdef DRAPED
    float rough = smoothstep(SMOOTH_GROUND + 0.02, SOFT_GROUND, colour.a);
#else
    float rough = smoothstep(WATER + 0.1, SMOOTH_GROUND + 0.05, colour.a);
#endif
    detail = detail_texture(max(colour.a - SOFT_GROUND, 0.0) / (HARD_GROUND - SOFT_GROUND), litter);
    detail *= rough * (1.0 - 0.8 * smoothstep(0.5, 0.7, colour.b));  // the brightest ground is snow, which is smooth
#endif
#ifdef CLOSE_UP
#ifndef DRAPED
    rough = max(rough, (1.0 - dry) * shore_of(form.a));  // the bed shows through shallow water
#endif
    CloseUp close = close_up(colour.rgb * colour.rgb, normal, litter, leafy, rough);
    // The detail texture takes over as the layers' own grain becomes too fine to see.
    float grain = 1.0 + detail * mix(0.15, 1.0, smoothstep(0.0, 0.12 + 1.5 * close.rock, length(position) / focal));
    vec3 albedo = close.albedo * grain * grain;
    normal = close.normal;
    float through_leaves = litter * (0.55 + 1.6 * smoothstep(0.0, 0.55, close.mottle));
#else
    vec3 albedo = colour.rgb * (1.0 + detail);
    albedo *= albedo;
    normal.z += litter;  // flattens the crowns that are in the page's normal
    normal *= 1.0 - 0.48 * litter;
    float through_leaves = litter;
#endif
#ifdef CONTOURS
    albedo = with_contours(albedo, contour_cover() * dry * dry);
#endif
#ifdef COLOUR_SCALE
    vec3 painted = albedo;
    float on_scale = dry * (1.0 - smoothstep(SMOOTH_GROUND + 0.02, SOFT_GROUND - 0.02, colour.a)), shade = 1.0;
#endif
#ifdef LIT
    float noise = pixel_noise(gl_FragCoord.xy);
    Light light = light_here(position, noise);
    vec3 open_key = light.key;
    // A canopy is the trees' own tops, and has their shadows in its texture already.
    light.key *= mix(object_shade(position, vec3(0.0), noise), 0.7, 0.75 * canopy);
    light.open *= 1.25 * mix(form.z, 0.7, 0.55 * litter) * open_between_props(position, normal);
    // Some of the light comes through the leaves.
    light.key = mix(light.key, open_key, through_leaves * THROUGH_LEAVES);
    vec3 around = mix(albedo, LAND_ALBEDO, 0.45) * 1.7;
#ifndef DRAPED
    // Snowfields light the rock between them.
    around = max(around, 1.7 * SNOW_ALBEDO * clamp((position.z - snow_height) / 900.0, 0.0, 0.6));
#endif
#ifdef NIGHT_OR_WEATHER
    albedo = mix(albedo, weathered(albedo, normal.z - 0.22 * canopy + 0.25 * detail) * (1.0 + 0.8 * snow * detail),
        dry);
#endif
    vec3 radiance = lit(albedo, normal, position, light, around);
#if defined(TEXTURED) && !defined(SIMPLE)
#ifdef DRAPED
    float gloss = 0.0;
#else
    float gloss = max(0.2 - abs(colour.a - SMOOTH_GROUND), 0.0) * 1.3;
#endif
    // Rain stands in the hollows of level ground.
    float puddle = smoothstep(0.985, 0.998, normal.z) * (1.0 - smoothstep(-0.2, -0.05, detail - 0.6 * gloss));
    radiance += sheen(normal, position, light, gloss, rain * dry * (1.0 - canopy) * (0.2 + 0.8 * puddle));
#endif
#ifdef CLOSE_UP
    radiance += light.key * (close.snow * sparkle() * smoothstep(0.0, 0.1, dot(normal, key)));
#endif
#ifdef COLOUR_SCALE
    vec2 past_land = land_shade(position, noise);
    shade = relief_shade(normal, past_land.x * object_shade(position, vec3(0.0), noise), past_land.y);
#endif
#else
    vec3 radiance = albedo * UNLIT_LIGHT;
#endif
#ifdef COLOUR_SCALE
    radiance = mix(radiance, as_painted(painted, shade), on_scale);
    haze = thinned(haze, on_scale);
#endif
    return radiance;
}

void main() {
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
    Haze haze = haze_here(position);
    vec3 radiance = shaded(haze);
#ifdef PIXEL_ERROR
    pixel = vec4(finished(through(haze, tinted(radiance, error_colour(position)))), 1.0);
#else
    pixel = vec4(finished(through(haze, tinted(radiance))), 1.0);
#endif
#endif
}
