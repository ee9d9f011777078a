// A vertex of a tuft, a fern, a stone or a log. The page under its foot gives it the ground's colour and light,
// so that it can sink away at its draw distance unseen.
#include "light.glsl"
#include "haze.glsl"
#include "place.glsl"
#include "instance.glsl"
#include "foliage.glsl"
#include "plants.glsl"
#include "page_alpha.glsl"

uniform sampler2DArray pages;

in uvec2 place;
in float height;
in vec4 in_page;

out vec4 texel;
flat out vec3 glow;
#ifdef SIMPLE
out vec3 brightness;  // the factor on its texture
#else
out vec3 tint, facing, ambient, direct;
#endif
#if defined(DEPTH) || !defined(SIMPLE)
out vec3 position;
#endif

const vec3 GREY_ROCK = vec3(0.18, 0.182, 0.175);

void main() {
    float is_leaf = uv.w, is_tuft = step(0.0, look.w);
    // A stone takes the mean colour of a few metres, which is the same in any page.
    float level = (1.0 - is_leaf) * max(log2(2.0 * float(textureSize(pages, 0).x) / max(in_page.w, 1.0)), 0.0);
    vec4 material = textureLod(pages, vec3(in_page.xy, 2.0 * in_page.z), level);
    vec4 form = textureLod(pages, vec3(in_page.xy, 2.0 * in_page.z + 1.0), level);
    float dry = 1.0 - wetness_of(material.a), sward = sward_of(form.a) * dry;

    vec3 foot = from_eye(place, height);
    float distance = length(foot + vec3(0.0, 0.0, 0.5 * look.x) - lod_eye);
    float grown = smoothstep(0.0, 0.4, 1.0 - distance / look.y);
    float size = look.x * smoothstep(-0.1, 0.1, sward - look.w) * step(0.25 * is_leaf, dry) * step(1e-6, in_page.w);
    // Far tufts are few, so each spreads to stand for more.
    float spread = 1.0 + is_tuft * colour.a * min(distance / 45.0, 1.2);
    vec3 offset = turned(corner.xyz) * vec3(vec2(spread * mix(grown, 1.0, is_tuft * colour.a)), grown) * size;
    float gusting = gust(place), tip = corner.w * max(offset.z, 0.0);
    vec2 shiver = sin(TURN * (vec2(0.9, 1.15) * seconds + 7.0 * look.z + corner.yx));
    vec2 bend = breeze() * (0.75 * gusting - 0.1) + 0.13 * length(breeze()) * shiver * (0.3 + gusting);
    vec3 point = foot + on_slope(offset) + tip * vec3(bend, -0.5 * dot(bend, bend));
    gl_Position = clip_matrix * vec4(point, 1.0);
    texel = uv;

    vec3 ground = material.rgb * material.rgb;
    float overgrown = max(smoothstep(0.1, 0.5, sward + canopy_of(form.a)), smoothstep(0.55, 0.7, material.b));
    ground = mix(ground, GREY_ROCK, (1.0 - is_leaf) * max(0.2, max(overgrown, 1.0 - dry)));
    float own_tint = fract(look.z * 13.0) - 0.5;
    vec3 own = model_colour(colour) * mix(vec3(1.0), ground, colour.a) * exp(own_tint * vec3(0.4, 0.3, 0.3) * grown);
    own *= 1.0 + is_tuft * corner.w * length(breeze()) * (gusting - 0.5) * 0.7;  // bent blades show their pale side

    // Leaves face the way that the ground does, and the more so as they sink into it.
    vec2 tilt = (form.xy * 2.0 - 1.0) * dry;
    vec3 outward = turned(normal.xyz * 2.0 - 1.0), ground_up = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.01)));
    outward = normalize(mix(on_slope(outward), vec3(outward.xy * grown, 0.0) + ground_up * outward.z, is_leaf));
    float open = mix(1.0, normal.w, mix(1.0, grown, is_tuft));
    vec3 from_sky = vec3(UNLIT_LIGHT * open), from_sun = vec3(0.0);
    Haze haze = haze_before(foot, air_depths(foot));
    glow = haze.glow;
#ifdef LIT
    Light light = light_at(foot, past_clouds(foot), look.z);
    from_sun = light.key * mix(1.0, open, is_leaf);
    float wooded = canopy_of(form.a) * dry;
    light = Light(vec3(0.0), light.open * 1.25 * mix(form.z, 0.7, 0.55 * wooded));
    from_sky = open * lit(vec3(1.0), outward, point, light, 1.7 * mix(ground, LAND_ALBEDO, 0.45));
    from_sky += wooded * from_sun * passed_on(0.0);
    // Blades stand up to a low sun, and glow with it from behind.
    from_sun *= 1.0 + is_leaf * corner.w * grown * (0.25 + 0.6 * pow(max(dot(normalize(point), key), 0.0), 3.0));
#endif
#ifdef SIMPLE
    float sunny = max(dot(outward, key), 0.0) * object_shade(point, vec3(0.0), 0.5);
    brightness = weathered(0.5 * own, outward.z - 0.3 * is_leaf) / 0.5 * haze.clear * (from_sky + from_sun * sunny);
#else
    tint = own;
    facing = outward;
    ambient = haze.clear * from_sky;
    direct = haze.clear * from_sun;
#endif
#if defined(DEPTH) || !defined(SIMPLE)
    position = point;
#endif
}
