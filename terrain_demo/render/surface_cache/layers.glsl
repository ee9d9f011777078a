// The ground's layers: what is known at one texel of a page, and how a layer is sampled and laid there.
uniform sampler2D variation;
uniform sampler2DArray layer_colours, layer_normals, layer_speculars;
uniform float layer_scales[LAYER_COUNT];

// The land at one texel of a page.
struct Ground {
    vec2 place, slope;  // metres east and north, and the height's gradient
    float height, texel;  // metres; `texel` is the texel's width
    float forest, ridge, strata, depth, road, crop, hedge, furrow;  // see terrain/cover.py; `depth` is the water's
    float scrub, bare, marsh, town, ice;  // below 0, `town` is bare earth and `ice` is sand
};

// The variation texture at three scales, from -1 to 1.
struct Variation {
    vec3 broad, near, fine;
};

// A layer's material, or a blend of several.
struct Surface {
    vec3 albedo;
    vec2 tilt;  // the normal map's x and y
    float rock, canopy;  // from 0 to 1: how much it takes the rock detail texture, and how much is treetops
    float sward;  // from 0 to 1: how much of it is covered by grass or a crop, which stands up near the eye
    int topmost;  // the layer that shows most
    float shares[SHARE_COUNT];  // how much of each layer it is, from 0 to 1, for close_up.glsl
};

// A surface of one colour, which close up has the grain of one layer.
Surface plain(int which, vec3 albedo, float rock) {
    Surface surface;
    surface.albedo = albedo;
    surface.tilt = vec2(0.0);
    surface.rock = rock;
    surface.canopy = float(which == FOREST);
    surface.sward = which == GRASS ? 1.0 : which == HEATH ? 0.55 : 0.0;
    surface.topmost = which < LAYER_COUNT ? which : SOIL;  // the close layers have no specular map
    for (int each = 0; each < SHARE_COUNT; each++) surface.shares[each] = float(each == which);
    return surface;
}

// Sample one layer at a place in metres.
Surface layer(int which, vec2 place, float rock) {
    vec3 at = vec3(place * layer_scales[which], which);
    vec2 tilt = texture(layer_normals, at).xy * 2.0 - 1.0;
#ifdef SIMPLE
    if (which == GRASS || which == SAND || which == SOIL) tilt = vec2(0.0);  // finer than its pages' texels
#endif
    Surface surface = plain(which, to_linear(texture(layer_colours, at).rgb), rock);
    surface.tilt = tilt;
    return surface;
}

// Blend a tinted surface over another.
void lay(inout Surface under, Surface over, vec3 tint, float amount) {
    under.albedo = mix(under.albedo, over.albedo * tint, amount);
    under.tilt = mix(under.tilt, over.tilt, amount);
    under.rock = mix(under.rock, over.rock, amount);
    under.canopy = mix(under.canopy, over.canopy, amount);
    under.sward = mix(under.sward, over.sward, amount);
    under.topmost = amount > 0.5 ? over.topmost : under.topmost;
    for (int each = 0; each < SHARE_COUNT; each++) {
        under.shares[each] = mix(under.shares[each], over.shares[each], amount);
    }
}

// The specular map of the topmost layer alone. A sheen is too faint for its edges to be worth eight fetches.
float gloss(Surface surface, vec2 place) {
    float scale = layer_scales[surface.topmost];
    return textureGrad(layer_speculars, vec3(place * scale, surface.topmost), dFdx(place) * scale, dFdy(place) * scale).r;
}

// The rock layer, projected from the side, or a cliff would stretch it into streaks.
Surface rock_face(vec2 place, Ground ground) {
    Surface facing_y = layer(ROCK, vec2(place.x, ground.height), 1.0);
    Surface facing_x = layer(ROCK, vec2(place.y, ground.height), 1.0);
    vec2 uphill = normalize(ground.slope + 1e-6);
    facing_y.tilt = 1.7 * (vec2(facing_y.tilt.x, 0.0) + uphill * facing_y.tilt.y);
    facing_x.tilt = 1.7 * (vec2(0.0, facing_x.tilt.x) + uphill * facing_x.tilt.y);
    lay(facing_y, facing_x, vec3(1.0), smoothstep(0.3, 0.7, uphill.x * uphill.x));
    return facing_y;
}
