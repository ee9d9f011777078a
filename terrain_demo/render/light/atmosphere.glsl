// The Earth's clear air: molecules, aerosols and ozone. Lengths here are in kilometres, and the sun's
// irradiance is pi, so that a white surface facing it outside the air has a radiance of 1.
#include "air.glsl"

uniform sampler2D transmittance, multiple_scattering;

const float GROUND = EARTH_RADIUS, TOP = 80.0;  // the air's depth
const vec3 OZONE = vec3(2.1, 2.05, 0.09) * 1e-3;  // over the whole of each of a display's primaries
const vec3 DUST = vec3(0.9, 1.5, 2.4);  // aerosols take out more blue than they scatter, which reddens a low sun

struct Medium {
    vec3 rayleigh, extinction;
    float mie;
};

Medium medium_at(float height) {
    vec3 rayleigh = RAYLEIGH * exp(-height / RAYLEIGH_HEIGHT);
    float mie = MIE * exp(-height / MIE_HEIGHT);
    return Medium(rayleigh, rayleigh + DUST * mie + OZONE * max(1.0 - abs(height - 25.0) / 15.0, 0.0), mie);
}

// The sine of the horizon's dip below level.
float dip_at(float height) {
    return sqrt(height * (2.0 * GROUND + height)) / (GROUND + height);
}

// The length of a ray inside the air. `rise` is the sine of its elevation.
float path_length(float height, float rise, bool meets_ground) {
    float along = (GROUND + height) * rise, end = meets_ground ? 0.0 : TOP;
    float root = sqrt(max(along * along + (end - height) * (2.0 * GROUND + end + height), 0.0));
    return meets_ground ? -along - root : root - along;
}

float height_along(float height, float rise, float distance) {
    float gain = height * (2.0 * GROUND + height) + distance * (distance + 2.0 * (GROUND + height) * rise);
    return max(gain / (GROUND + sqrt(GROUND * GROUND + gain)), 0.0);
}

// Both tables have the height along y. Along x, their texels crowd round the horizon.
vec3 sun_through_air(float height, float rise) {
    float clear = rise + dip_at(height);
    vec2 at = sqrt(vec2(max(clear, 0.0) / 1.2, height / TOP));
    return textureLod(transmittance, at, 0.0).rgb * smoothstep(-0.012, 0.006, clear);
}

vec3 scattered_again(float height, float rise) {
    return textureLod(multiple_scattering, vec2(0.5 + 0.5 * signed_root(rise), sqrt(height / TOP)), 0.0).rgb;
}

// What a ray gathers on its way to the ground or to space.
struct Gathered {
    vec3 radiance, transmittance;
    vec3 scattering;  // the radiance that it would gather if the air were evenly lit with a radiance of 1
    float sun_rise;   // at its end
    bool meets_ground;
};

Gathered march(float height, vec3 ray, vec3 to_sun, int steps) {
    Gathered sum = Gathered(vec3(0.0), vec3(1.0), vec3(0.0), 0.0, ray.z < -dip_at(height));
    float whole = path_length(height, ray.z, sum.meets_ground), towards = dot(ray, to_sun), done = 0.0;
#ifdef ISOTROPIC
    vec2 phase = vec2(0.25);
#else
    vec2 phase = phases(towards);
#endif
    for (int at = 1; at <= steps; at++) {
        // Steps are short where the air is thick: near the eye, or near the ground.
        float part = float(at) / float(steps), end = whole * (sum.meets_ground ? part * (2.0 - part) : part * part);
        float middle = 0.5 * (done + end), here = height_along(height, ray.z, middle);
        sum.sun_rise = ((GROUND + height) * to_sun.z + middle * towards) / (GROUND + here);
        Medium air = medium_at(here);
        vec3 passed = exp((done - end) * air.extinction), weight = sum.transmittance * (1.0 - passed) / air.extinction;
        sum.radiance += weight * sun_through_air(here, sum.sun_rise) * (air.rayleigh * phase.x + air.mie * phase.y);
#ifndef ISOTROPIC
        sum.radiance += weight * scattered_again(here, sum.sun_rise) * (air.rayleigh + air.mie);
#endif
        sum.scattering += weight * (air.rayleigh + air.mie);
        sum.transmittance *= passed;
        done = end;
    }
    return sum;
}

// One of `count` directions that are spread evenly from straight up down to a rise of `lowest`.
vec3 spiral(int number, int count, float lowest) {
    float rise = mix(1.0, lowest, (float(number) + 0.5) / float(count)), turn = 2.39996323 * float(number);
    return vec3(vec2(cos(turn), sin(turn)) * sqrt(1.0 - rise * rise), rise);
}
