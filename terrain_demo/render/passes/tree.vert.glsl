// A vertex of a tree's mesh. From afar it is lit as its impostor is, and close up leaf by leaf.
#include "light.glsl"
#include "haze.glsl"
#include "place.glsl"
#include "instance.glsl"
#include "foliage.glsl"
#include "plants.glsl"

in uvec2 place;
in float height;

out vec4 texel;
flat out vec3 glow;
flat out float share;
#ifdef SIMPLE
out vec3 brightness;  // the factor on its texture
#else
out vec3 tint, facing, crown, ambient, direct, on_caster;
#endif
#if defined(DEPTH) || !defined(SIMPLE)
out vec3 position;  // at rest, as its shadow is
#endif

void main() {
    float size = look.x, is_leaf = uv.w;
    vec3 foot = from_eye(place, height), middle = foot + vec3(0.0, 0.0, 0.5 * size);
    vec3 rest = foot + turned(corner.xyz) * size, to_eye = normalize(-rest);
    // Boughs rock, each at its own time, and the sprays on them flutter.
    float stir = length(breeze()) * (0.3 + gust(place));
    vec3 rocking = sin(TURN * (vec3(0.41, 0.47, 0.36) * seconds + 1.3 * corner.yzx + look.z));
    vec3 flutter = sin(TURN * (vec3(1.3, 1.1, 1.6) * seconds + 19.0 * corner.zxy));
    vec3 point = rest + size * (tree_lean(place, look.z) * max(corner.z, 0.0)
        + stir * (0.022 * length(corner.xy) * rocking + 0.007 * corner.w * flutter));
    gl_Position = clip_matrix * vec4(point, 1.0);
    texel = uv;
    share = mesh_share(middle, size);

    // The eye adapts to the shade of a wood.
    float below = under_crown(middle, size), nearness = below * (1.0 - smoothstep(0.25, 0.8, length(rest) / look.y));
    vec3 shade = crown_shade(mix(normal.w, 0.15 + 0.85 * normal.w, nearness), is_leaf);
    vec3 own = model_colour(colour) * mix(tree_hue(look.z), vec3(0.85), nearness * (1.0 - is_leaf));
    vec3 outward = turned(normal.xyz * 2.0 - 1.0), from_sky = vec3(UNLIT_LIGHT), from_sun = vec3(0.0);
    Haze haze = haze_before(middle, air_depths(middle));
    glow = haze.glow;
#ifdef LIT
    Light light = light_at(middle, past_clouds(middle), look.z);
    from_sun = light.key;
    light.key = vec3(0.0);
    vec3 skyward = normalize(vec3(0.4 * to_eye.xy, 1.0) + 1.5 * nearness * (1.0 - is_leaf) * outward);
    from_sky = lit(vec3(1.0), skyward, rest, light, LAND_ALBEDO);
    from_sky += from_sun * below * passed_on(corner.z);
#endif
    // Its shadow is looked up on the light's side of the quad that stands for it in the wider cascades.
    vec3 before_quad = rest + key * (0.3 * size - dot(rest - middle, key));
#ifdef SIMPLE
    outward = towards_viewer(outward, to_eye);
    float sunny = sun_on_crown(dot(outward, key), dot(outward, to_eye), dot(key, to_eye));
    sunny *= mix(low_in_shade(corner.z, below), 0.15 + 0.85 * object_shade(before_quad, vec3(0.0), 0.5), nearness);
    brightness = weathered(0.12 * own * shade, 0.42 + 0.36 * outward.z) / 0.12 * haze.clear * (from_sky + from_sun * sunny);
#ifdef DEPTH
    position = point;
#endif
#else
    tint = own;
    facing = outward;
    crown = shade;
    ambient = haze.clear * from_sky;
    direct = haze.clear * from_sun;
    on_caster = before_quad;
#ifdef DEPTH
    position = point;
#else
    position = rest;
#endif
#endif
}
