// The haze before a surface, and the key light that the clouds let through to it. Both vary gently, so with
// SIMPLE they are worked out for each vertex and not for each pixel. A vertex shader defines VERTEX first.
#include "light.glsl"
#include "haze.glsl"

#ifdef VERTEX
#define PASSED out
#else
#define PASSED in
#endif

#ifdef SIMPLE
PASSED vec3 haze_clear, haze_glow;
PASSED float cloudless;
#if defined(BOUNDED) && defined(FOG)
PASSED vec3 mist_colour;
#endif
#else
PASSED vec2 air;
#endif

#ifdef VERTEX
void pass_surroundings(vec3 position) {
#ifdef SIMPLE
    Haze haze = haze_within(position, air_depths(position), 1.0);
    haze_clear = haze.clear;
    haze_glow = haze.glow;
    cloudless = past_clouds(position);
#if defined(BOUNDED) && defined(FOG)
    mist_colour = haze_within(position, vec2(0.0), 0.0).glow;
#endif
#else
    air = air_depths(position);
#endif
}
#else
Haze haze_here(vec3 position) {
#if !defined(FOG)
    return Haze(vec3(1.0), vec3(0.0));
#elif !defined(SIMPLE)
    return haze_before(position, air);
#elif defined(BOUNDED)
    float inside = inside_mist(position);
    return Haze(haze_clear * inside, mix(mist_colour, haze_glow, inside));
#else
    return Haze(haze_clear, haze_glow);
#endif
}

Light light_here(vec3 position, float noise) {
#ifdef SIMPLE
    return light_at(position, cloudless, noise);
#else
    return light_at(position, past_clouds(position), noise);
#endif
}
#endif
