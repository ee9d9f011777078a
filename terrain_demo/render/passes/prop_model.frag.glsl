// glTF 2.0's material model, under our sun and sky. Each feature is compiled in only for materials that use it.
#include "surroundings.glsl"
#include "prop_light.glsl"
#include "tint.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

uniform sampler2D base_texture, normal_map, roughness_map, occlusion_map, emissive_map;
uniform vec2 alpha_range;  // fragments are drawn from the first value up to, but not at, the second
uniform float normal_scale, roughness_factor, metallic_factor, occlusion_strength;
uniform vec3 emissive_factor, reflectance;

in vec2 colour_at, normal_at, roughness_at, occlusion_at, emissive_at;
in vec3 position;
in vec4 facing, tint;
out vec4 pixel;

// The exact sRGB curves, so that a texel and the linear factor of the same colour look alike.
vec3 from_srgb(vec3 encoded) {
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), step(0.04045, encoded));
}

vec3 to_srgb(vec3 light) {
    return mix(light * 12.92, 1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

vec3 unit_or_zero(vec3 vector) {
    return vector * inversesqrt(dot(vector, vector) + 1e-36);
}

// The tangents come from the neighbouring pixels (Schueler, "Normal Mapping Without Precomputed Tangents").
vec3 mapped_normal(vec3 normal) {
#ifdef NORMAL_MAP
    vec3 off_down = cross(dFdy(position), normal), off_across = cross(normal, dFdx(position));
    vec2 across = dFdx(normal_at), down = dFdy(normal_at);
    vec3 u = unit_or_zero(off_down * across.x + off_across * down.x);
    vec3 v = unit_or_zero(off_down * across.y + off_across * down.y);
    vec3 bump = texture(normal_map, normal_at).xyz * 2.0 - 1.0;
    float scale = normal_scale * sign(dot(off_down, dFdx(position)));
    return normalize((u * bump.x + v * bump.y) * scale + normal * max(bump.z, 0.05));
#else
    return normal;
#endif
}

// The sun's highlight, less the Fresnel term: GGX with Smith's height-correlated visibility.
float highlight(vec3 normal, vec3 to_eye, float roughness) {
    float width = max(roughness * roughness, 0.02), spread = width * width;
    float to_sun = max(dot(normal, key), 0.0), seen = max(dot(normal, to_eye), 1e-3);
    float halfway = max(dot(normal, unit_or_zero(key + to_eye)), 0.0);
    float falloff = halfway * halfway * (spread - 1.0) + 1.0;
    float hidden = to_sun * sqrt(mix(seen * seen, 1.0, spread)) + seen * sqrt(mix(to_sun * to_sun, 1.0, spread));
    return spread / (falloff * falloff) * 0.5 / hidden * to_sun;
}

// What a surface mirrors: the sky's gradient over plain land, blurred by its roughness.
vec3 surroundings(vec3 ray, float roughness) {
    vec3 land = vec3(0.12, 0.15, 0.09) * land_light;
    float blur = 0.03 + roughness * roughness;
    vec3 sharp = mix(land, backdrop(vec3(ray.xy, abs(ray.z))), smoothstep(-blur, blur, ray.z));
    return mix(sharp, ambient_on(ray, 1.0, LAND_ALBEDO), roughness);
}

// Add reflection to a matte surface. As it roughens, the reflection gives way to the matte shading,
// which stands in for light that bounces several times between its facets.
vec3 with_gloss(vec3 albedo, vec3 matte_light, vec3 normal, Light light) {
    float roughness = roughness_factor, metallic = metallic_factor;
    vec3 head_on = reflectance;
#ifdef ROUGHNESS_MAP
    vec4 texel = texture(roughness_map, roughness_at);
#ifdef SPECULAR_GLOSSINESS
    roughness = 1.0 - (1.0 - roughness) * texel.a;
    head_on *= from_srgb(texel.rgb);
#else
    roughness *= texel.g;
    metallic *= texel.b;
#endif
#endif
    roughness = clamp(roughness, 0.0, 1.0);
    metallic = clamp(metallic, 0.0, 1.0);
    float absorbed = (1.0 - metallic) * (1.0 - max(head_on.r, max(head_on.g, head_on.b)));
    head_on = mix(head_on, albedo, metallic);

    // Schlick's approximation of the Fresnel term.
    vec3 to_eye = -normalize(position), glancing = min(50.0 * head_on, 1.0);
    float to_sky = pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 5.0) * (1.0 - roughness);
    float to_sun = pow(1.0 - clamp(dot(to_eye, unit_or_zero(key + to_eye)), 0.0, 1.0), 5.0);
    vec3 mirrored = mix(head_on, glancing, to_sky) * surroundings(reflect(-to_eye, normal), roughness) * light.open
        + mix(head_on, glancing, to_sun) * light.key * highlight(normal, to_eye, roughness);
    return mix(albedo * absorbed * matte_light + mirrored, albedo * matte_light, roughness * roughness);
}

vec3 lit_model(vec3 albedo) {
    float side = 1.0;
#ifdef REVERSED_BACK
    side = gl_FrontFacing ? 1.0 : -1.0;
#endif
    vec3 face = normalize(facing.xyz), normal = side * mapped_normal(face);
    Light light = light_on_prop(position, side * face);
    float unoccluded = 1.0;
#ifdef OCCLUSION_MAP
    unoccluded = mix(1.0, texture(occlusion_map, occlusion_at).r, occlusion_strength);
#endif
    albedo = weathered_prop(albedo, normal, light);
    light.open *= unoccluded;
    vec3 matte_light = lit(vec3(1.0), normal, position, light, LAND_ALBEDO * unoccluded);
#ifdef GLOSSY
    return with_gloss(albedo, matte_light, normal, light);
#else
    return albedo * matte_light;
#endif
}

// The radiance before haze.
vec3 shaded(vec3 albedo) {
    vec3 emitted = emissive_factor;
#ifdef EMISSIVE_MAP
    emitted *= from_srgb(texture(emissive_map, emissive_at).rgb);
#endif
#if defined(UNLIT) && defined(BLENDED) && defined(HDR)
    return albedo;  // undoing the tone map would make it outshine all that is behind it
#elif defined(UNLIT)
    return from_display(to_srgb(albedo));
#elif defined(LIT)
    return lit_model(albedo) + emitted + WINDOW_LIGHT * tint.rgb * (facing.w * darkness);
#else
    return albedo * UNLIT_LIGHT + emitted;
#endif
}

void main() {
    vec4 base = tint;
#ifdef COLOUR_MAP
    vec4 texel = texture(base_texture, colour_at);
    base.a *= texel.a;
#endif
#ifndef TEXTURED
    base.rgb *= 0.4;
#elif defined(COLOUR_MAP)
    base.rgb *= from_srgb(texel.rgb);
#endif
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
    pixel = vec4(finished(through(haze_here(position), tinted(shaded(base.rgb)))), 1.0);
#endif
#ifdef BLENDED
    pixel.a = base.a;
#endif
#ifdef ALPHA
    // Last, since a discard spoils the mip levels of the fetches that follow it.
    if (base.a < alpha_range.x || base.a >= alpha_range.y) discard;
#endif
}
