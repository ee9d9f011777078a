// A prop with a material from a materials file: colour, normal and specular maps.
#include "surroundings.glsl"
#include "prop_light.glsl"
#include "tint.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

uniform sampler2D base_texture, normal_map, specular_map;

in vec2 texture_uv;
in vec3 position, tint;
in vec4 facing;
out vec4 pixel;

// Apply the normal map. The tangents come from the neighbouring pixels, so models need none.
vec3 bumped(vec3 normal) {
    vec3 off_down = cross(dFdy(position), normal), off_across = cross(normal, dFdx(position));
    vec2 across = dFdx(texture_uv), down = dFdy(texture_uv);
    vec3 u = off_down * across.x + off_across * down.x, v = off_down * across.y + off_across * down.y;
    float scale = sign(dot(off_down, dFdx(position))) * inversesqrt(max(dot(u, u), dot(v, v)) + 1e-30);
    vec3 bump = texture(normal_map, texture_uv).xyz * 2.0 - 1.0;
    return (u * bump.x + v * bump.y) * scale + normal * max(bump.z, 0.05);
}

void main() {
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
#ifdef TEXTURED
    vec3 albedo = tint * to_linear(texture(base_texture, texture_uv).rgb);
#else
    vec3 albedo = tint * 0.4;
#endif
#ifdef LIT
    vec3 face = normalize(facing.xyz);
    Light light = light_on_prop(position, face);
#ifdef MAPPED
    vec3 normal = normalize(bumped(face));
    float gloss = texture(specular_map, texture_uv).r;
#else
    vec3 normal = face;
    float gloss = 0.0;
#endif
    vec3 colour = lit(weathered_prop(albedo, normal, light), normal, position, light, LAND_ALBEDO)
        + sheen(normal, position, light, gloss, 0.5 * rain * max(face.z, 0.2))
        + WINDOW_LIGHT * tint * (facing.w * darkness);
#else
    vec3 colour = albedo * UNLIT_LIGHT;
#endif
    pixel = vec4(finished(through(haze_here(position), tinted(colour))), 1.0);
#endif
}
