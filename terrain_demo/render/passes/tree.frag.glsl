// A leaf or a piece of bark. Within the first cascade it has the shadows of the other leaves.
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
flat in float share;
#ifdef SIMPLE
in vec3 brightness;
#else
in vec3 tint, facing, crown, ambient, direct, on_caster;
#endif
#if defined(DEPTH) || !defined(SIMPLE)
in vec3 position;
#endif
out vec4 pixel;

const vec3 THROUGH_LEAF = vec3(1.05, 1.0, 0.35);  // the light that passes, for that which is reflected

void main() {
    vec4 found = texture(base_texture, texel.xyz, -0.5 * texel.w);
    float noise = pixel_noise(gl_FragCoord.xy), coverage = cut_out(found.a), is_leaf = texel.w;
#if !defined(SIMPLE) && !defined(DEPTH)
    // These take derivatives, so they come before any discard.
    vec3 to_eye = -normalize(position), normal = towards_viewer(facing, to_eye);
    vec3 card = normalize(cross(dFdx(position), dFdy(position)) + 1e-18);
#ifdef TEXTURED
    normal = normalize(mix(bumped(normal, position, base_texture, texel.xyz, found, 0.05), normal, is_leaf));
#endif
#endif
    if (coverage == 0.0 || share_noise() >= share) discard;
#ifndef TEXTURED
    found.rgb = vec3(0.4);
#endif
#if defined(DEPTH)
    pixel = depth_pixel(position);
#elif defined(SIMPLE)
    pixel = vec4(finished(tinted(to_linear(found.rgb) * brightness) + glow), coverage);
#else
    vec3 albedo = tint * to_linear(found.rgb);
    float to_key = dot(normal, key), sunny = sun_on_crown(to_key, dot(normal, to_eye), dot(key, to_eye));
    vec3 sun = crown * sunny * (0.12 + 0.88 * shade_from_cascade(1.0, on_caster, vec3(0.0), noise));
#ifdef CASCADES
    float near = 1.0 - smoothstep(0.5, 0.95, length(position) / FIRST_CASCADE);
    if (near > 0.0) {
        float on_card = dot(card, key);
        vec3 leaf = on_card > 0.0 ? vec3(0.5 * on_card + 0.5 * sunny) : THROUGH_LEAF * (0.3 - 0.6 * on_card);
        float unshaded = cascade_shade(position, mix(normal, card * sign(on_card), is_leaf), 0.0);
        sun = mix(sun, mix(vec3(max(to_key, 0.0)), leaf, is_leaf) * unshaded, near);
    }
#endif
#ifdef LIT
    albedo = weathered(albedo, 0.42 + 0.36 * normal.z);
#endif
    pixel = vec4(finished(tinted(albedo * (ambient * crown + direct * sun)) + glow), coverage);
#endif
}
