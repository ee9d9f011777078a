// A prop with a material from its model's file. Each map has texture coordinates of its own.
#define VERTEX
#include "surroundings.glsl"
#include "place.glsl"

in uvec2 place;
in float height, alpha;
in vec2 uv, normal_uv, roughness_uv, occlusion_uv, emissive_uv;
in vec4 normal;  // and in w, 1 for a window that is lit at night
in vec4 colour;  // the square root of the linear colour, which spends the bits better

out vec2 colour_at, normal_at, roughness_at, occlusion_at, emissive_at;
out vec3 position;
out vec4 facing, tint;

void main() {
    position = from_eye(place, height);
    gl_Position = clip_matrix * vec4(position, 1.0);
    pass_surroundings(position);
    facing = vec4(normal.xyz * 2.0 - 1.0, normal.w);
    tint = vec4(colour.rgb * colour.rgb, 1.0);
    colour_at = uv;
#ifdef ALPHA
    tint.a = alpha;
#endif
#ifdef NORMAL_MAP
    normal_at = normal_uv;
#endif
#ifdef ROUGHNESS_MAP
    roughness_at = roughness_uv;
#endif
#ifdef OCCLUSION_MAP
    occlusion_at = occlusion_uv;
#endif
#ifdef EMISSIVE_MAP
    emissive_at = emissive_uv;
#endif
}
