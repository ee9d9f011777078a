// A plant's impostor, cut out by alpha and lit through its normal map.
#include "light.glsl"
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
#if defined(DEPTH) || !defined(SIMPLE)
in vec3 position;
#endif
out vec4 pixel;

void main() {
    vec4 leaf = texture(base_texture, atlas_uv);
    vec3 normal = texture(normal_map, atlas_uv).rgb * 2.0 - 1.0;  // before any discard, which spoils mip levels
#if defined(WIREFRAME)
    float coverage = 1.0;
#elif defined(MULTISAMPLED)
    float coverage = clamp((leaf.a - 0.42) / max(fwidth(leaf.a), 1e-3) + 0.5, 0.0, 1.0);
#else
    float coverage = step(0.42, leaf.a);
#endif
    if (coverage == 0.0) discard;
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
    // Light passes through leaves, so it wraps further round than on a solid, and shines through from behind.
    float sunny = clamp(dot(normal, key_in_view) * 0.85 + 0.25, 0.0, 1.0)
        + 0.25 * max(-key_in_view.z, 0.0) * (1.0 - normal.z);
#ifndef SIMPLE
    sunny *= 0.12 + 0.88 * object_shade(position, vec3(0.0), pixel_noise(gl_FragCoord.xy));
#endif
    pixel = vec4(finished(tinted(albedo * (ambient + direct * sunny)) + glow), coverage);
#endif
}
