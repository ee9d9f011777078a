// What is seen in a direction, which must be a unit vector, past all the land and clouds.
#include "frame.glsl"
#include "air.glsl"
#include "tone.glsl"

uniform sampler2D sky_view;

// The table's texels crowd round the horizon and the sun's bearing.
vec3 backdrop(vec3 direction) {
#ifdef SKY
    float sunward = dot(direction.xy, sun_heading) * inversesqrt(dot(direction.xy, direction.xy) + 1e-12);
    vec2 at = vec2(sqrt(abs(0.5 - 0.5 * sunward)),
        0.5 + 0.5 * signed_root((direction.z + horizon_dip) / (1.0 + horizon_dip)));
    return textureLod(sky_view, at, 0.0).rgb;
#else
    return from_display(plain_sky);
#endif
}
