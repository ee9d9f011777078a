// A plant's impostor, cut out by alpha and lit through its normal map.
#include "frame.glsl"
#include "tint.glsl"
#ifdef DEPTH
#include "depth.glsl"
in vec3 position;
#endif

uniform sampler2D base_texture, normal_map;

in vec2 atlas_uv;
flat in vec3 sun_in_view;     // in the axes of the normal map
flat in vec3 shaded, sunlit;  // factors on the atlas colour, already dimmed by fog
flat in vec3 fog_light;       // the colour that fog adds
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
    // Light passes through leaves, so it wraps further round than on a solid.
    float sunny = clamp(dot(normal, sun_in_view) * 0.85 + 0.2, 0.0, 1.0);
    pixel = vec4(tinted(leaf.rgb * mix(shaded, sunlit, sqrt(sunny))) + fog_light, coverage);
#endif
}
