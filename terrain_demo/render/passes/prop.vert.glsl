// A vertex of a prop with a material from a materials file.
#include "frame.glsl"
#include "fog.glsl"
#include "place.glsl"

in uvec2 place;
in float height;
in vec2 uv;
in vec4 normal;  // and in w, how much of the sun the land lets through
in vec4 colour;
in vec3 in_shadow_map, off_surface;

out vec2 texture_uv;
out vec3 position, shadow_at, tint;
out vec4 facing;
out float fog;

void main() {
    position = from_eye(place, height);
    gl_Position = clip_matrix * vec4(position, 1.0);
    texture_uv = uv;
    fog = optical_depth(position);
    facing = vec4(normal.xyz * 2.0 - 1.0, normal.w);
    tint = colour.rgb * colour.rgb;
    shadow_at = in_shadow_map + off_surface;
}
