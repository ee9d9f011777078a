// A blade, a petal, or the face of a stone or a log.
#define FRAGMENT
#include "light.glsl"
#include "foliage.glsl"
#include "bumps.glsl"
#include "tint.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

uniform sampler2DArray base_texture;

in vec4 texel;
flat in vec3 glow;
#ifdef SIMPLE
in vec3 brightness;
#else
in vec3 tint, facing, ambient, direct;
#endif
#if defined(DEPTH) || !defined(SIMPLE)
in vec3 position;
#endif
out vec4 pixel;

void main() {
    vec4 found = texture(base_texture, texel.xyz, -0.5 * texel.w);
    float coverage = cut_out(found.a);
#if !defined(SIMPLE) && !defined(DEPTH)
    vec3 normal = normalize(facing);
    normal = mix(bumped(normal, position, base_texture, texel.xyz, found, 0.06), normal, texel.w);
#endif
    if (coverage == 0.0) discard;
#if defined(DEPTH)
    pixel = depth_pixel(position);
#elif defined(SIMPLE)
    pixel = vec4(finished(tinted(to_linear(found.rgb) * brightness) + glow), coverage);
#else
    vec3 albedo = tint * to_linear(found.rgb);
#ifdef LIT
    albedo = weathered(albedo, normal.z - 0.3 * texel.w);
#endif
    float sunny = max(dot(normal, key), 0.0) * object_shade(position, normal, pixel_noise(gl_FragCoord.xy));
    pixel = vec4(finished(tinted(albedo * (ambient + direct * sunny)) + glow), coverage);
#endif
}
