// A corner of a plant's impostor, which faces the eye. Light and haze are worked out here, for speed.
#include "light.glsl"
#include "haze.glsl"
#include "place.glsl"
#include "impostor.glsl"
#include "foliage.glsl"
#include "plants.glsl"

in uvec2 place;
in float height;

out vec2 atlas_uv;
flat out vec3 key_in_view, up_in_view;  // in the axes of the normal map
out vec3 ambient, direct;  // factors on the albedo, already dimmed by haze
flat out vec3 glow;
flat out vec3 hue;
flat out float share;  // of its pixels, that its mesh draws
#if defined(DEPTH) || !defined(SIMPLE)
out vec3 position;
#endif

void main() {
    vec3 foot = from_eye(place, height);
    float tint = fraction(TINT_SHIFT, TINT_BITS);
    float draw_distance = fraction(RANGE_SHIFT, RANGE_BITS) * MAX_DRAW_DISTANCE * page_range / PLANT_RANGE;
    // Near its draw distance a plant shrinks into the canopy that is baked into the ground's page.
    float size = plant_size() * sqrt(clamp(4.0 - 4.0 * length(foot) / draw_distance, 0.0, 1.0));
    vec3 middle = foot + vec3(0.0, 0.0, 0.5 * size), to_eye = normalize(-middle);
    Impostor quad = impostor(to_eye);
    atlas_uv = quad.uv;
    share = mesh_share(middle, size);
    vec3 lean = tree_lean(place, tint) * (0.5 + quad.corner.z);
    // Drawn a little towards the eye, at the same size on screen, so that a slope does not cut it.
    vec3 corner = middle + (quad.corner + lean) * size * step(share, 0.999);
    vec3 point = corner * max(1.0 - 0.3 * size / length(middle), 0.5);
    gl_Position = clip_matrix * vec4(point, 1.0);
#ifdef DEPTH
    position = point;
#elif !defined(SIMPLE)
    // Its shadow is looked up on the light's side of its own caster, which is a quad through its middle.
    position = corner + key * (0.3 * size - dot(corner - middle, key));
#endif

    hue = tree_hue(tint);
    Haze haze = haze_before(middle, air_depths(middle));
    glow = haze.glow;
#ifdef LIT
    Light light = light_at(middle, past_clouds(middle), tint);
    direct = haze.clear * light.key;
    light.key = vec3(0.0);
    ambient = lit(haze.clear, normalize(vec3(0.4 * to_eye.xy, 1.0)), corner, light, LAND_ALBEDO);
    float below = under_crown(middle, size + 0.01);
    ambient += direct * below * passed_on(0.5 + quad.corner.z);
#ifdef SIMPLE
    direct *= low_in_shade(0.5 + quad.corner.z, below);
#endif
#else
    direct = vec3(0.0);
    ambient = haze.clear * UNLIT_LIGHT;
#endif
    vec3 facing = cross(quad.right, quad.up);
    mat3 to_quad = transpose(mat3(quad.right, quad.up, facing * sign(dot(facing, to_eye))));
    key_in_view = to_quad * key;
    up_in_view = to_quad[2];
}
