// The one lighting function, which the ground, props, plants and water share. Light is linear, and already
// exposed. The key light is the sun by day and the moon by night.
#include "frame.glsl"
#include "daylight.glsl"
#include "backdrop.glsl"
#include "clouds.glsl"
#include "shadows.glsl"

const float UNLIT_LIGHT = 1.2;  // with V_SHADING 0
const vec3 LAND_ALBEDO = vec3(0.2, 0.2, 0.14), SNOW_ALBEDO = vec3(0.74, 0.77, 0.82);

// The light that arrives at a point.
struct Light {
    vec3 key;    // on a surface that faces it, after all shadows
    float open;  // the part of the sky that nothing hides
};

// The key light's colour at a point. Peaks and clouds keep the sun after the valleys have lost it.
vec3 key_colour(vec3 position) {
    return mix(key_low, key_high, clamp((eye_height + position.z - floor_height) / KEY_HIGH, 0.0, 1.0));
}

// The light that the land and the clouds let through. Multiply its key by `object_shade` for the rest.
Light light_at(vec3 position, float cloudless, float noise) {
    vec2 land = land_shade(position, noise);
    return Light(key_colour(position) * (land.x * cloudless), land.y);
}

// The light from the sky, and from the land, whose albedo is `around`.
vec3 ambient_on(vec3 normal, float open, vec3 around) {
    float sky = (0.5 + 0.5 * normal.z) * open;
    return max(sky_light * sky + sky_tilt * (dot(normal.xy, sun_heading) * open), 0.0)
        + land_light * around * (1.0 - sky) * (0.58 + 0.42 * min(open, 1.0));
}

// The light from the nearest lamps. They cast no shadows, so each fades out within a few tens of metres.
vec3 lamplight_on(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
#if defined(LAMPS) && defined(NIGHT_OR_WEATHER)
    for (int lamp = 0; lamp < int(lamp_count); lamp++) {
        vec3 to_lamp = (lamp_places[lamp].xyz - position) * lamp_places[lamp].w;  // in ranges
        float squared = dot(to_lamp, to_lamp) + 1e-9, inside = max(1.0 - squared, 0.0);
        float facing = max(dot(to_lamp, normal) * inversesqrt(squared) * 0.85 + 0.15, 0.0);
        sum += lamp_colours[lamp].rgb * (facing * inside * inside / (1.0 + 130.0 * squared));
    }
#endif
    return sum;
}

// An albedo as the weather leaves it: darker when wet, and white where snow lies. At night colours fade.
vec3 weathered(vec3 albedo, float upward) {
#ifndef NIGHT_OR_WEATHER
    return albedo;
#endif
    float grey = luminance(albedo);
    albedo *= 1.0 - rain * 0.42 * (1.0 - grey);
    // Snow settles first on level and on pale ground.
    float lying = clamp(5.0 * (upward + 0.8 * min(grey, 0.15) + 0.68 * snow - 1.38), 0.0, 1.0) * min(4.0 * snow, 1.0);
    albedo = mix(albedo, grey * vec3(1.15, 1.3, 1.5), night_vision);
    return mix(albedo, SNOW_ALBEDO * (0.8 + min(1.6 * grey, 0.25)), lying);
}

// The radiance of a matte surface.
vec3 lit(vec3 albedo, vec3 normal, vec3 position, Light light, vec3 around) {
#ifdef NIGHT_OR_WEATHER
    around = mix(around, SNOW_ALBEDO, 0.7 * snow);
#endif
    return albedo * (light.key * max(dot(normal, key), 0.0) + ambient_on(normal, light.open, around)
        + lamplight_on(position, normal));
}

// What a surface adds by its gloss, from 0 to 1, and by rain: a highlight, and the sky at a glancing angle.
vec3 sheen(vec3 normal, vec3 position, Light light, float gloss, float wetness) {
    vec3 to_eye = -normalize(position);
    float glancing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    gloss = max(gloss, 0.7 * wetness);
    // Schlick's rational stand-in for a power.
    float aligned = max(dot(normal, normalize(key + to_eye + 1e-6)), 0.0), power = 14.0 + 160.0 * gloss * gloss;
    float highlight = aligned / (power - power * aligned + aligned);
    glancing *= glancing;
    return light.key * (gloss * gloss * highlight * highlight * smoothstep(0.0, 0.15, dot(normal, key)))
        + sky_light * (light.open * wetness * (0.03 + 0.5 * glancing * glancing));
}
