// The ground's colour at a pixel: its surface page, and a grain that is finer than any page.
// A page's alpha is 0 for sunlit water, 0.12 for shaded water, 0.3 for what is glossy and in the sun, a half
// for soil and 1 for rock. On a draped map nothing is glossy, and 0.3 marks the user's image, which gets no grain.
#include "tint.glsl"
#ifdef PIXEL_ERROR
#include "error.glsl"
#endif

uniform sampler2DArray pages;
uniform sampler2D base_texture;

in vec3 position;
in vec3 page_uv;
in float fog;
flat in float page_slot;

// A page's second mip level matches its parent's first. Fading to it before the parent takes over
// means that neither the light nor the texture jumps.
vec4 page() {
    float fade = clamp(page_uv.z, 0.0, 1.0);
    float texels = float(textureSize(pages, 0).x);
    vec2 across = dFdx(page_uv.xy) * texels, down = dFdy(page_uv.xy) * texels;
    vec2 footprint = vec2(dot(across, across), dot(down, down));
#ifdef ANISOTROPIC
    vec2 widen = max(exp2(fade) * inversesqrt(footprint + 1e-12), 1.0) / texels;
    return textureGrad(pages, vec3(page_uv.xy, page_slot), across * widen.x, down * widen.y);
#else
    // Sharper than is strictly safe: at a glancing angle, blur is worse than a little shimmer.
    float level = 0.5 * log2(max(footprint.x, footprint.y)) - 1.0;
    level = floor(level) + clamp(3.0 * fract(level) - 1.0, 0.0, 1.0);  // mostly whole: one fetch, not two
    return textureLod(pages, vec3(page_uv.xy, page_slot), max(level, fade));
#endif
}

// Its scale follows the distance, in two sizes that fade into each other, so that it is always a few
// pixels wide. It is projected along the axis nearest the normal, so that cliffs do not stretch it.
float detail_texture(float rock) {
    vec3 facing = abs(cross(dFdx(position), dFdy(position)));
    vec3 place = position + eye_in_detail;
    vec2 side = vec2(facing.x > facing.y ? place.y : place.x, 2.0 * place.z);  // beds lie flat
    vec2 uv = facing.z > 0.8 * max(facing.x, facing.y) ? place.xy : side;
    float size = clamp(0.25 * log2(dot(position, position) / (focal * focal)) + 3.1, 0.0, 5.0);
    float scale = exp2(-2.0 * floor(size) - 2.0), larger = fract(size);
    vec2 across = dFdx(uv) * 0.6 * scale, down = dFdy(uv) * 0.6 * scale;
    vec2 grains = mix(
        textureGrad(base_texture, uv * scale, across, down).rg,
        textureGrad(base_texture, uv * scale / 4.0, across / 4.0, down / 4.0).rg,
        larger
    ) - 0.5;
    return mix(0.75 * grains.r, 1.15 * grains.g, rock) * (1.0 + 1.6 * larger * (1.0 - larger));
}

vec4 surface() {
#if defined(LIT) || defined(TEXTURED)
    vec4 colour = page();
#else
    vec4 colour = vec4(0.55);
#endif
#ifdef WIREFRAME
    colour.rgb *= 0.45;  // or the lines are lost against the sky
#elif defined(TEXTURED)
#ifdef DRAPED
    float rough = smoothstep(0.32, 0.5, colour.a);
#else
    float rough = smoothstep(0.15, 0.35, colour.a);
#endif
    rough *= 1.0 - 0.8 * smoothstep(0.5, 0.7, colour.b);  // snow, which is what is brightest, is nearly smooth
    colour.rgb *= 1.0 + rough * detail_texture(max(2.0 * colour.a - 1.0, 0.0));
#if defined(LIT) && !defined(DRAPED)
    // A sheen, for whoever looks towards the sun. It takes the ground as level, so no mesh can show in it.
    float sheen = max(dot(position, sun * vec3(1.0, 1.0, -1.0)), 0.0) * inversesqrt(dot(position, position));
    sheen *= sheen;
    sheen *= sheen * sheen;
    colour.rgb += min(sunlight, 2.0) * sheen * 0.5 * max(0.2 - abs(colour.a - 0.3), 0.0) * (1.25 - colour.rgb);
#endif
#endif
#ifdef PIXEL_ERROR
    colour.rgb = tinted(colour.rgb, error_colour(position));
#else
    colour.rgb = tinted(colour.rgb);
#endif
    return colour;
}
