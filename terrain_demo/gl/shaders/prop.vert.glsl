#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#include "place.glsl"

in uvec2 place;
in float height;
in vec2 uv;
in vec4 normal;  // and in w, how much of the sun the land lets through
in vec4 colour;
in vec3 in_shadow_map, off_surface;

out vec2 texture_uv;
out vec3 position, shadow_at, shaded, sunlit;
out float air;

void main() {
    position = from_eye(place, height);
    gl_Position = clip_matrix * vec4(position, 1.0);
    texture_uv = uv;
    air = air_between(position);

    vec3 facing = normalize(normal.xyz * 2.0 - 1.0), tint = colour.rgb * colour.rgb;
    shadow_at = in_shadow_map + off_surface;
#ifdef LIT
    shaded = tint * light_on(facing, 0.0, 1.15);
    sunlit = tint * light_on(facing, normal.w, 1.15);
#else
    shaded = sunlit = tint * 1.2;
#endif
}
