// Texture splatting: the ground's layers, blended by slope, height and the land's cover masks.
#include "layers.glsl"
#include "features.glsl"
#include "biome_ground.glsl"
#include "gullies.glsl"
#include "towns.glsl"

uniform float tree_line, snow_line;
uniform bool has_towns;

// Factors on the grass's colour: pasture, meadow, young corn, ripe barley, wheat, stubble, rape.
const vec3 CROPS[7] = vec3[](
    vec3(0.85, 1.0, 0.8), vec3(1.5, 1.35, 1.0), vec3(0.62, 0.82, 0.7), vec3(3.6, 2.1, 2.6),
    vec3(4.2, 2.0, 1.9), vec3(2.9, 1.75, 2.8), vec3(3.4, 2.3, 0.7)
);

// Blend a field's crop or ploughed soil over a surface.
void farm(inout Surface surface, Ground ground, Surface grass, Surface soil, float mottle) {
    float kind = (ground.crop - 0.1) * 10.0, sown = step(0.05, ground.crop) * (1.0 - smoothstep(0.15, 0.4, ground.hedge));
    // Rows, and the tracks of wheels. Each fades before it is too fine for the texels.
    float rows = sin(ground.furrow * 2.6) * (1.0 - smoothstep(0.5, 1.1, ground.texel));
    float tracks = smoothstep(0.75, 1.0, sin(ground.furrow * 0.42)) * (1.0 - smoothstep(1.5, 4.0, ground.texel));
    float stripes = kind < FIRST_CORN ? 0.0 : 0.16 * rows - 0.22 * tracks + 0.05 * sin(ground.furrow * 0.21);
    vec3 shade = vec3(exp(stripes + 0.3 * (fract(kind * 5.0) - 0.5) + 0.3 * mottle));
    lay(surface, grass, shade * CROPS[kind < FALLOW ? int(clamp(kind, 0.0, 6.0)) : 0], sown);
    lay(surface, soil, shade * vec3(1.05, 1.1, 1.1), sown * step(PLOUGHED, kind) * step(kind, FALLOW));
}

// The tint of level beds of sandstone, from cream to rust.
vec3 sandstone(float height) {
    vec3 beds = texture(variation, vec2(height / 1100.0, 0.37), -0.7).rgb * 2.0 - 1.0;
    vec3 hue = mix(vec3(1.4, 0.58, 0.29), vec3(1.85, 1.2, 0.66), smoothstep(-0.1, 0.35, beds.r));
    return hue * exp(1.1 * beds.g);
}

// Blend all the layers at one texel. A map's gullies are added to the ground's slope and ridges.
Surface cover(inout Ground ground) {
#ifdef BIOME_BARREN
    ground.forest = ground.crop = ground.hedge = ground.scrub = ground.marsh = 0.0;
    ground.bare = 2.0;
#endif
    vec3 broad = texture(variation, ground.place / VARIATION_PERIOD).rgb * 2.0 - 1.0;
    vec3 near = texture(variation, ground.place.yx / 2048.0).rgb * 2.0 - 1.0;
    vec3 fine = texture(variation, ground.place / 256.0).rgb * 2.0 - 1.0;
    Variation noise = Variation(broad, near, fine);
    // The coordinates are warped a little, so that no texture repeats on a grid.
    vec2 place = ground.place + vec2(near.b * 9.0 + fine.b, broad.b * 70.0 - fine.b);
    Surface grass = layer(GRASS, place, 0.0), heath = layer(HEATH, place, 0.25);
    Surface rock = rock_face(place, ground);
    Surface scree = layer(SCREE, place, 0.3), sand = layer(SAND, place, 0.3), soil = layer(SOIL, place, 0.3);

    float ragged = broad.r * 0.6 + near.r * 0.6 + fine.r * 0.3;
    float steep = length(ground.slope) + 0.14 * near.g + 0.16 * fine.g, rib = 0.0;
#if defined(MAP) && !defined(DRAPED)
    rib = carve_gullies(ground, place + 6.0 * fine.rg + 30.0 * near.gr);
    ground.ridge = clamp(ground.ridge + 0.55 * rib, -1.0, 1.0);
    steep += 0.16 * rib;
#endif
    float above_trees = ground.height - tree_line + 200.0 * ragged;
    float alpine = smoothstep(-50.0, 450.0, above_trees);
    vec3 dryness = exp(vec3(0.62, 0.26, 0.25) * (broad.g * 0.8 + near.g * 0.8 + fine.r * 0.45 + 0.5 * ground.ridge));
#ifdef BIOME_DESERT
    vec3 stone = desert_stone(ground, noise);
    float arid = 0.0, wooded = smoothstep(0.5, 1.05, ground.forest + 0.5 * fine.g - 0.2 * rib);
#else
    vec3 stone = mix(PALETTE.stone * exp(0.6 * near.r + PALETTE.stone_hues * broad.g), sandstone(ground.height + 6.0 * near.b), ground.strata);
    float arid = smoothstep(0.25, 0.75, ground.strata + 0.5 * fine.g + 0.3 * near.r);
    float wooded = max(smoothstep(0.25, 0.7, ground.forest + 0.3 * fine.g), smoothstep(0.45, 0.75, ground.hedge) * 0.85);
#endif
    Samples here = Samples(grass, heath, scree, sand, soil, noise, place, dFdx(ground.place.x), steep, rib,
        0.45 * fine.g + 0.3 * fine.r + 0.2 * rib, dryness, stone);
    here.sand.rock = here.soil.rock = here.scree.rock = 0.8;  // whole hillsides of these must not get the grain of grass

    Surface surface = grass;
    surface.albedo *= dryness * PALETTE.grass;
    // Tussocks and lush hollows, and thin turf wherever it is steep or high.
    surface.albedo *= mix(vec3(1.0), vec3(0.58, 0.74, 0.62), smoothstep(0.05, 0.4, fine.g + 0.6 * near.r - 0.5 * ground.ridge));
    float thin = 0.8 * smoothstep(0.2, 0.7, 0.7 * steep + 0.8 * fine.r + 0.4 * near.g);
    lay(surface, heath, dryness * PALETTE.turf, max(thin, smoothstep(-100.0, 260.0, above_trees)));
    lay_open_ground(surface, ground, here);
    farm(surface, ground, grass, soil, near.r + fine.g);
    lay(surface, heath, dryness * vec3(1.0, 0.8, 0.72), arid);

    float loose = max(alpine * 0.75 - 0.9 * ground.ridge * smoothstep(-350.0, 100.0, above_trees), 0.7 * ground.strata);
    lay(surface, scree, stone * 0.88, smoothstep(0.0, 0.22, loose + 0.55 * steep + 0.25 * fine.r - 0.82));
    float cliff = steep + (0.05 + 0.6 * ground.ridge) * alpine + 0.2 * ground.strata - 0.7 * wooded;
    // Snow lies longest in gullies and on slopes that face north.
    float snowy = (ground.height - snow_line + 180.0 * ragged - 260.0 * ground.ridge - 170.0 * ground.slope.y) / 420.0;
    vec3 leaves = dryness * PALETTE.wood;
#if defined(MAP) || !defined(BIOME_TEMPERATE)
    Surface slabs = layer(ROCK, place, 1.0);
    lay(rock, slabs, vec3(1.0), 1.0 - smoothstep(0.45, 0.8, length(ground.slope)));  // a face would smear on gentle ground
    cliff += lay_bare_ground(surface, ground, here, slabs);
    lay_marsh(surface, ground, here);
    lay_scrub(surface, ground, here);
    if (has_towns) lay_town(surface, sand, ground, here.pixel);
    snowy = max(snowy, 2.2 * ground.ice - 1.0 + 0.6 * here.fray);
    // Dark conifers take over towards the tree line, as they do in vegetation.py.
    leaves *= mix(vec3(1.0), vec3(0.56, 0.62, 0.8), RULES.conifers * smoothstep(-680.0, -260.0, above_trees + 200.0 * near.g));
#endif
    // The canopy. Near the eye, ground.frag.glsl draws the forest's floor in its place.
    lay(surface, layer(FOREST, place, 1.0), leaves, wooded);
    lay(surface, rock, stone * (RULES.rock_shade + 0.3 * ground.strata), smoothstep(0.95, 1.08, cliff));
    surface.albedo *= 1.0 + 0.32 * rib;  // gullies are damp and dark, so they show with the sun behind the eye too
    lay_snow(surface, ground, place, snowy, steep);
    lay_road(surface, ground, noise, sand);
    lay_shore(surface, ground, noise, sand, scree);
    return surface;
}
