#include "frame.glsl"
#include "air.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

uniform sampler2DArray pages;
uniform sampler2D base_texture;

in vec3 position;
in vec3 page_uv;
in float air;
flat in float page_slot;
out vec4 pixel;

// A page's second mip level matches its parent's first. Fading to it before the parent takes over
// means that neither the light nor the texture jumps.
vec4 surface() {
    float fade = clamp(page_uv.z, 0.0, 1.0);
    float texels = float(textureSize(pages, 0).x);
    vec2 across = dFdx(page_uv.xy) * texels, down = dFdy(page_uv.xy) * texels;
    vec2 footprint = vec2(dot(across, across), dot(down, down));
#ifdef ANISOTROPIC
    vec2 widen = max(exp2(fade) * inversesqrt(footprint + 1e-12), 1.0) / texels;
    return textureGrad(pages, vec3(page_uv.xy, page_slot), across * widen.x, down * widen.y);
#else
    // One level sharper than is strictly safe: at a glancing angle, blur is worse than a little shimmer.
    float level = 0.5 * log2(max(footprint.x, footprint.y)) - 1.0;
    level = floor(level) + clamp(3.0 * fract(level) - 1.0, 0.0, 1.0);  // mostly whole: one fetch, not two
    return textureLod(pages, vec3(page_uv.xy, page_slot), max(level, fade));
#endif
}

// Finer than any page. It is projected along the axis nearest the normal, so cliffs do not stretch it.
float grain(float rock) {
    vec3 facing = abs(cross(dFdx(position), dFdy(position)));
    vec3 place = position + eye_in_grain;
    vec2 uv = facing.z > 0.8 * max(facing.x, facing.y) ? place.xy : facing.x > facing.y ? place.yz : place.xz;
    vec3 fine = texture(base_texture, uv / 4.0).rgb - 0.5;
    vec3 coarse = texture(base_texture, uv / 64.0).rgb - 0.5;
    return mix(0.75 * fine.r + 0.3 * coarse.b, 0.6 * fine.g + 0.9 * coarse.g, rock);
}

void main() {
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
#if defined(LIT) || defined(TEXTURED)
    vec4 colour = surface();
#else
    vec4 colour = vec4(0.55);
#endif
#ifdef WIREFRAME
    colour.rgb *= 0.45;  // or the lines are lost against the sky
#elif defined(TEXTURED)
    colour.rgb *= 1.0 + grain(colour.a);
#endif
    pixel = vec4(hazed(colour.rgb, position, air), 1.0);
#endif
}
