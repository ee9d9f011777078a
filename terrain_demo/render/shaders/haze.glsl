// Aerial perspective: the air, bad weather and valley fog between the eye and a point.
#include "frame.glsl"
#include "daylight.glsl"
#include "backdrop.glsl"
#include "clouds.glsl"

const float LAST_SOLID = 0.86;  // of the far limit

// A colour is seen as colour * clear + glow.
struct Haze {
    vec3 clear, glow;
};

// Kilometres of ground-level air on the way to a point, for molecules and for aerosols. They vary so gently
// that they may be interpolated between vertices.
vec2 air_depths(vec3 position) {
    vec2 thinning = air_scale / vec2(RAYLEIGH_HEIGHT, MIE_HEIGHT);
    float at_eye = max(eye_height - floor_height, 0.0), at_point = max(eye_height + position.z - floor_height, 0.0);
    vec2 rise = abs(at_point - at_eye) * thinning + 0.001;
    return length(position) * air_scale * exp(-min(at_eye, at_point) * thinning) * (1.0 - exp(-rise)) / rise;
}

// The fog's top rolls like a sea. Where a ray meets it: how far it is raised, and how it leans to the light.
vec2 fog_swell(vec3 position) {
#if defined(HDR) && defined(NIGHT_OR_WEATHER)
    float over = (eye_height - fog_top) * fog_sharpness;
    if (fog_density == 0.0 || over < 0.0) return vec2(0.0);
    vec2 place = position.xy * min((eye_height - fog_top) / max(-position.z, 1e-3), 1.0);
    float level = max(0.5 * log2(dot(place, place)) - 11.0, 0.5), height = 0.0, lean = 0.0;
    for (float repeats = 4.0; repeats < 17.0; repeats *= 4.0) {
        vec2 at = (place + eye_in_clouds) * (repeats / CLOUD_PERIOD);
        float here = textureLod(clouds, at, level).r;
        height += (here - 0.5) * 8.0 / repeats;
        lean += here - textureLod(clouds, at + 0.008 * key.xy, level).r;
        level += 1.5;
    }
    return vec2(1.3 * height, max(0.45 * lean + 0.1 * height, -0.3)) * smoothstep(0.0, 5.0, over);
#else
    return vec2(0.0);
#endif
}

// The part of the key light that fog sends to the eye, given the aerosols' phase function.
float fog_phase(float phase) {
    return 0.04 + 0.4 * max(key.z, 0.0) + 0.22 * phase;
}

// The optical depth of the valley fog. Its density is a sigmoid of height, whose mean has this closed form.
float fog_depth(vec3 position, float distance, float raised) {
    vec2 over = (eye_height - fog_top + vec2(0.0, position.z)) * fog_sharpness - raised, root = sqrt(over * over + 1.0);
    return fog_density * distance * max(0.5 - 0.5 * (over.x + over.y) / (root.x + root.y), 0.0);
}

// Lay the valley fog over the haze, given the cosine of the angle to the light.
Haze in_fog(Haze haze, vec3 position, float distance, float towards) {
    vec2 swell = fog_swell(position);
    float depth = fog_depth(position, distance, swell.x), clear = 1.0 / (1.0 + depth * (1.0 + 0.5 * depth));
    vec3 colour = 0.62 * sky_light + key_low * (1.0 - overcast) * fog_phase(phases(towards).y) * (1.0 + swell.y);
    return Haze(haze.clear * clear, mix(colour, haze.glow, clear));
}

// `gone` is how far, from 0 to 1, the point has faded into the backdrop.
Haze haze_fading(vec3 position, vec2 air, float distance, float gone) {
    vec3 direction = position / distance;
    float towards = dot(direction, key);
    vec2 phase = phases(towards);
#ifndef HDR
    phase.y = min(phase.y, 0.5);  // with no pass to shade the air, a hill before the sun would glow
#endif
    vec3 molecules = RAYLEIGH * air.x;
    float aerosols = (MIE + murk) * air.y;
    vec3 depth = molecules + aerosols, series = 1.0 + 0.5 * depth, clear = 1.0 / (1.0 + depth * series);
    vec3 glow = clear * series * (haze_key * (molecules * phase.x + aerosols * phase.y) + haze_ambient * depth);
    float kept = 1.0 - gone;
    return in_fog(Haze(clear * kept, mix(backdrop(direction), glow, kept)), position, distance, towards);
}

// 0 at a map's edge, which mist hides, and 1 well inside it. The mist draws back as the eye comes near.
float inside_mist(vec3 position) {
#ifdef BOUNDED
    float mist = min(edge_mist, 0.15 * length(position)) + 1e-6;
    vec2 inside = smoothstep(0.0, mist, min(position.xy - map_start * cell, map_end * cell - position.xy));
    return inside.x * inside.y;
#else
    return 1.0;
#endif
}

// The haze before a point of the land, which also hides the far limit. `inside` is as `inside_mist` gives it.
Haze haze_within(vec3 position, vec2 air, float inside) {
#ifdef FOG
    float distance = length(position) + 1e-6;
    // What stands above the horizon fades late, or the sky would show through it.
    float start = mix(0.45, LAST_SOLID, smoothstep(-0.03, 0.0, position.z / distance + horizon_dip));
    return haze_fading(position, air, distance, 1.0 - inside * (1.0 - smoothstep(start * far, far, distance)));
#else
    return Haze(vec3(1.0), vec3(0.0));
#endif
}

Haze haze_before(vec3 position, vec2 air) {
    return haze_within(position, air, inside_mist(position));
}

vec3 through(Haze haze, vec3 colour) {
    return colour * haze.clear + haze.glow;
}

// A cloud's light as it is seen from the eye. Clouds go on past the land's far limit.
vec3 cloud_in_haze(vec3 light, vec3 position) {
#ifdef FOG
    // The near air is taken to be evenly lit. The more of it there is, the more the sky's table takes over.
    vec2 air = air_depths(position);
    float thick = 1.0 - exp(-RAYLEIGH.r * air.x - (MIE + murk) * air.y);
    return through(haze_fading(position, air, length(position), thick * thick), light);
#else
    return light;
#endif
}
