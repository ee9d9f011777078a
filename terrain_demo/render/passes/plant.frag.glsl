// A plant's impostor, cut out by alpha and lit through its normal map.
#define FRAGMENT
#include "light.glsl"
#include "foliage.glsl"
#include "tint.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

uniform sampler2D base_texture, normal_map;

in vec2 atlas_uv;
flat in vec3 key_in_view, up_in_view;
in vec3 ambient, direct;
flat in vec3 glow;
flat in vec3 hue;
flat in float share;
#if defined(DEPTH) || !defined(SIMPLE)
in vec3 position;
#endif
out vec4 pixel;

void main() {
    vec4 leaf = texture(base_texture, atlas_uv);
    vec3 normal = texture(normal_map, atlas_uv).rgb * 2.0 - 1.0;  // before any discard, which spoils mip levels
    float coverage = cut_out(leaf.a);
    if (coverage == 0.0 || share_noise() < share) discard;
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
#ifndef TEXTURED
    leaf.rgb = vec3(0.4);
#endif
    vec3 albedo = hue * to_linear(leaf.rgb);
#ifdef LIT
    albedo = weathered(albedo, 0.42 + 0.36 * dot(normal, up_in_view));
#endif
    float sunny = sun_on_crown(dot(normal, key_in_view), normal.z, key_in_view.z);
#ifndef SIMPLE
    sunny *= 0.12 + 0.88 * shade_from_cascade(1.0, position, vec3(0.0), pixel_noise(gl_FragCoord.xy));
#endif
    pixel = vec4(finished(tinted(albedo * (ambient + direct * sunny)) + glow), coverage);
#endif
}
