#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

uniform sampler2D base_texture;
uniform sampler2DShadow shadow_map;

in vec2 texture_uv;
in vec3 position, shadow_at, shaded, sunlit;
in float air;
out vec4 pixel;

void main() {
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
#ifdef TEXTURED
    vec3 albedo = to_linear(texture(base_texture, texture_uv).rgb);
#else
    vec3 albedo = vec3(0.4);
#endif
#ifdef SHADOW_MAP
    vec3 light = mix(shaded, sunlit, texture(shadow_map, shadow_at));
#else
    vec3 light = sunlit;
#endif
    pixel = vec4(hazed(to_display(albedo * light), position, air), 1.0);
#endif
}
