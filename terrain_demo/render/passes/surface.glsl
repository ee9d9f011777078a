// The ground's material at a pixel: its surface page, and a detail texture that is finer than any page.
#include "fast_math.glsl"
#include "page_alpha.glsl"
#include "tone.glsl"

uniform sampler2DArray pages;
uniform sampler2D base_texture;

in vec3 position;
in vec3 page_uv;
flat in float page_slot;

// Sample a layer of the tile's page. Its second mip level matches its parent's first, so fading to that level before
// the parent takes over keeps the light and the texture from jumping.
vec4 page(float layer) {
    float fade = clamp(page_uv.z, 0.0, 1.0);
    float texels = float(textureSize(pages, 0).x);
    vec2 across = dFdx(page_uv.xy) * texels, down = dFdy(page_uv.xy) * texels;
    vec2 footprint = vec2(dot(across, across), dot(down, down));
#ifdef ANISOTROPIC
    vec2 widen = max(exp2(fade) * inversesqrt(footprint + 1e-12), 1.0) / texels;
    return textureGrad(pages, vec3(page_uv.xy, 2.0 * page_slot + layer), across * widen.x, down * widen.y);
#else
    // Sharper than is strictly safe: at a glancing angle, blur is worse than a little shimmer.
    float level = 0.5 * rough_log2(max(footprint.x, footprint.y)) - 1.0;
    level = floor(level) + clamp(3.0 * fract(level) - 1.0, 0.0, 1.0);  // mostly whole: one fetch, not two
    return textureLod(pages, vec3(page_uv.xy, 2.0 * page_slot + layer), max(level, fade));
#endif
}

// The detail texture's change in brightness, around 0. `rock` and `leaves` blend from its grass to its other patterns.
// Two scales fade into each other with distance, so that its features are always a few pixels wide.
// It is projected along the axis nearest the normal, so that cliffs do not stretch it.
float detail_texture(float rock, float leaves) {
    vec3 facing = abs(cross(dFdx(position), dFdy(position)));
    vec3 place = position + eye_in_detail;
    vec2 side = vec2(facing.x > facing.y ? place.y : place.x, 2.0 * place.z);  // squashed, like rock strata
    vec2 uv = facing.z > 0.8 * max(facing.x, facing.y) ? place.xy : side;
    float size = clamp(0.25 * rough_log2(dot(position, position) / (focal * focal)) + 3.1, 0.0, 5.0);
#ifdef SIMPLE
    size = floor(size + 0.3 + 0.4 * pixel_noise(gl_FragCoord.xy));  // one scale, dithered into the next
#endif
    float scale = power_of_two(-2 * int(size) - 2), larger = fract(size);
    vec2 across = dFdx(uv) * 0.6 * scale, down = dFdy(uv) * 0.6 * scale;
    uv *= scale;
#if defined(ANISOTROPIC) && !defined(SIMPLE)
    vec3 fine = textureGrad(base_texture, uv, across, down).rgb;
    vec3 coarse = textureGrad(base_texture, uv / 4.0, across / 4.0, down / 4.0).rgb;
#else
    // One mip level serves both fetches, where textureGrad would work out two.
    float texels = float(textureSize(base_texture, 0).x);
    float level = 0.5 * rough_log2(max(dot(across, across), dot(down, down)) * texels * texels);
    vec3 fine = textureLod(base_texture, uv, level).rgb, coarse = fine;
#ifndef SIMPLE
    coarse = textureLod(base_texture, uv / 4.0, level - 2.0).rgb;
#endif
#endif
    vec3 patterns = mix(fine, coarse, larger) - 0.5;
    float pattern = mix(mix(0.75 * patterns.r, 1.15 * patterns.g, rock), patterns.b, leaves);
    return pattern * (1.0 + 1.6 * larger * (1.0 - larger));
}
