// A vertex of a prop with a material from a materials file.
#define VERTEX
#include "surroundings.glsl"
#include "place.glsl"

in uvec2 place;
in float height;
in vec2 uv;
in vec4 normal;  // and in w, 1 for a window that is lit at night
in vec4 colour;

out vec2 texture_uv;
out vec3 position, tint;
out vec4 facing;

void main() {
    position = from_eye(place, height);
    gl_Position = clip_matrix * vec4(position, 1.0);
    texture_uv = uv;
    pass_surroundings(position);
    facing = vec4(normal.xyz * 2.0 - 1.0, normal.w);
    tint = colour.rgb * colour.rgb;
}
