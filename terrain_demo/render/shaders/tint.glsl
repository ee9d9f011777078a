// The debug views: a surface keeps its light and shade, and takes another colour.
#include "air.glsl"
#include "tone.glsl"

uniform vec3 debug_tint;

vec3 tinted(vec3 light, vec3 tint) {
    return from_display(min(tint * (0.35 + 1.3 * luminance(to_display(light))), 0.93));
}

vec3 tinted(vec3 light) {
#ifdef TINTED
    return tinted(light, debug_tint);
#else
    return light;
#endif
}
