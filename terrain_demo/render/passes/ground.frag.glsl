// The ground, and the bed of any water: its page and detail texture, lit and seen through haze.
#include "surroundings.glsl"
#include "surface.glsl"
#include "tint.glsl"
#ifdef PIXEL_ERROR
#include "error.glsl"
#endif
#ifdef DEPTH
#include "depth.glsl"
#endif

out vec4 pixel;

vec3 shaded() {
#if defined(LIT) || defined(TEXTURED)
    vec4 colour = page(0.0);
#else
    vec4 colour = vec4(0.44);
#endif
    float detail = 0.0;
#ifdef WIREFRAME
    colour.rgb *= 0.45;  // or the lines are lost against the sky
#elif defined(TEXTURED)
#ifdef DRAPED
    float rough = smoothstep(SMOOTH_GROUND + 0.02, SOFT_GROUND, colour.a);
#else
    float rough = smoothstep(WATER + 0.1, SMOOTH_GROUND + 0.05, colour.a);
#endif
    rough *= 1.0 - 0.8 * smoothstep(0.5, 0.7, colour.b);  // the brightest ground is snow, which is smooth
    detail = rough * detail_texture(max(colour.a - SOFT_GROUND, 0.0) / (HARD_GROUND - SOFT_GROUND));
#endif
    vec3 albedo = colour.rgb * (1.0 + detail);
    albedo *= albedo;
#ifdef LIT
    vec4 form = page(1.0);
    float dry = 1.0 - wetness_of(colour.a), canopy = canopy_of(form.a) * dry, noise = pixel_noise(gl_FragCoord.xy);
    vec2 tilt = (form.xy * 2.0 - 1.004) * dry;
    vec3 normal = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0)));
    Light light = light_here(position, noise);
    // A canopy is the trees' own tops, and has their shadows in its texture already.
    light.key *= mix(object_shade(position, vec3(0.0), noise), 0.7, 0.75 * canopy);
    light.open *= 1.25 * form.z * open_between_props(position, normal);
    vec3 around = mix(albedo, LAND_ALBEDO, 0.45) * 1.7;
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
    return radiance;
#else
    return albedo * UNLIT_LIGHT;
#endif
}

void main() {
#ifdef DEPTH
    pixel = depth_pixel(position);
#elif defined(PIXEL_ERROR)
    pixel = vec4(finished(through(haze_here(position), tinted(shaded(), error_colour(position)))), 1.0);
#else
    pixel = vec4(finished(through(haze_here(position), tinted(shaded()))), 1.0);
#endif
}
