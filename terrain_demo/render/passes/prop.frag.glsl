// A prop with a material from a materials file: colour, normal and specular maps.
#include "frame.glsl"
#include "fog.glsl"
#include "light.glsl"
#include "prop_light.glsl"
#include "tint.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

uniform sampler2D base_texture, normal_map, specular_map;
uniform sampler2DShadow shadow_map;

in vec2 texture_uv;
in vec3 position, shadow_at, tint;
in vec4 facing;
in float fog;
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
    float sunny = facing.w;
#ifdef SHADOW_MAP
    sunny *= texture(shadow_map, shadow_at);
#endif
#ifdef MAPPED
    vec3 normal = normalize(bumped(facing.xyz));
    // No bump catches the sun on a wall that faces away from it.
    sunny *= smoothstep(-0.05, 0.1, dot(facing.xyz, sun));
    float gloss = texture(specular_map, texture_uv).r;
    float aligned = max(dot(normal, normalize(sun - normalize(position))), 0.0);
    vec3 shine = sunlight * sunny * gloss * gloss * 1.6 * pow(aligned, 8.0 + 70.0 * gloss);
#else
    vec3 normal = normalize(facing.xyz), shine = vec3(0.0);
#endif
    vec3 colour = albedo * (light_on(normal, sunny, PROP_OPEN_SKY) + light_from_land(normal, sunny)) + shine;
#else
    vec3 colour = albedo * 1.2;
#endif
    pixel = vec4(fogged(tinted(to_display(colour)), position, fog), 1.0);
#endif
}
