// The map of where clouds are, which their volume, their shadows and their reflections all share.
#include "frame.glsl"
#include "daylight.glsl"
#include "air.glsl"

uniform sampler2D clouds;

// How strong the cloud over a place is: up to 1 where it is tallest, and negative in clear sky.
float cloud_strength(vec2 place, float level) {
    return (textureLod(clouds, (place + eye_in_clouds) / CLOUD_PERIOD, level).r - cloud_edge) * cloud_gain;
}

// The part of the sun or moon that the clouds let through to a point.
float past_clouds(vec3 position) {
    float below = mix(cloud_base, cloud_top, 0.25) - eye_height - position.z;
#ifndef HDR
    if (eye_height < cloud_base) below = max(below, 0.0);  // flat clouds hide no peak, so none may stand in the sun
#endif
#if defined(SKY) && defined(SHADOWS)
    float shade = smoothstep(0.03, 0.4, cloud_strength(position.xy + key.xy * max(below, 0.0) / max(key.z, 0.15), 0.0));
#else
    float shade = 0.0;
#endif
    return 1.0 - max(0.8 * shade, overcast) * clamp(1.0 + 2.0 * below / (cloud_top - cloud_base), 0.0, 1.0);
}

// The clouds as one flat sheet at a point on it: their light, and in alpha how much they hide.
// For reflections they are blurred, and not frayed.
vec4 cloud_sheet(vec3 position, vec3 direction, bool is_frayed) {
    float level = max(log2(dot(position, position) / (abs(position.z) + 100.0) / (focal * 150.0)), 0.0);
    level += is_frayed ? 0.0 : 1.5;
    float strength = cloud_strength(position.xy, level), fray = 0.0, beyond = strength;
    if (is_frayed) {
        fray = textureLod(clouds, (position.yx + eye_in_clouds.yx) * (7.0 / CLOUD_PERIOD), level + 2.0).r - 0.5;
        // Where there is more cloud towards the light, or on the eye's side, this is its shaded part.
        beyond = cloud_strength(position.xy + 130.0 * key.xy - sign(position.z) * 230.0 * direction.xy, level);
    }
    float thick = strength + 0.42 * fray, slope = clamp(0.6 + 0.8 * (strength - beyond) + 0.3 * fray, 0.0, 1.0);
    vec3 key_light = mix(key_low, key_high, 0.7);
    vec3 above = 0.8 * open_sky_light + key_light * (0.3 + slope) * (0.14 + 0.4 * max(key.z, 0.0));
    float lit = mix(1.0, slope, smoothstep(0.0, 0.6, thick)) * (1.0 - 0.5 * clamp(thick, 0.0, 1.0));
    vec3 under = 0.55 * open_sky_light + key_light * (0.035 + lit * lit * (0.42 + 0.5 * phases(dot(direction, key)).y));
    under = mix(under, sky_light * (1.95 - 1.35 * mix(strength, thick, 0.5) + 0.5 * (slope - 0.6)), overcast);
    return vec4(position.z > 0.0 ? under : above,
        is_frayed ? smoothstep(0.0, 0.45, thick) : smoothstep(-0.3, 1.1, thick));
}
