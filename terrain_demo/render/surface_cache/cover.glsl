// Texture splatting: the ground's layers, blended by slope, height and the land's cover masks.
#include "layers.glsl"
#include "features.glsl"
#include "biomes.glsl"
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
    float stripes = kind < 2.0 ? 0.0 : 0.16 * rows - 0.22 * tracks + 0.05 * sin(ground.furrow * 0.21);
    vec3 shade = vec3(exp(stripes + 0.3 * (fract(kind * 5.0) - 0.5) + 0.3 * mottle));
    lay(surface, grass, shade * CROPS[kind < 8.0 ? int(clamp(kind, 0.0, 6.0)) : 0], sown);
    lay(surface, soil, shade * vec3(1.05, 1.1, 1.1), sown * step(6.7, kind) * step(kind, 8.0));
}

// The tint of level beds of sandstone, from cream to rust.
vec3 sandstone(float height) {
    vec3 beds = texture(variation, vec2(height / 1100.0, 0.37), -0.7).rgb * 2.0 - 1.0;
    vec3 hue = mix(vec3(1.4, 0.58, 0.29), vec3(1.85, 1.2, 0.66), smoothstep(-0.1, 0.35, beds.r));
    return hue * exp(1.1 * beds.g);
}

#ifdef BIOME_DESERT
// The tint of a desert's rock: formations hundreds of metres thick, from red to cream, each of thinner beds.
// The harder beds stand out as ledges.
vec3 desert_stone(inout Ground ground, Variation noise) {
    float level = ground.height + 50.0 * noise.broad.b + 5.0 * noise.near.b;
    vec3 beds = texture(variation, vec2(level / 1500.0, 0.37), -0.7).rgb * 2.0 - 1.0;
    float pale = sin(level / 260.0 - 0.6) * 0.55 + sin(level / 61.0) * 0.15 + 0.7 * beds.r;
    vec3 hue = mix(vec3(1.35, 0.56, 0.34), vec3(2.0, 0.98, 0.58), smoothstep(-0.75, -0.15, pale));
    ground.slope *= 1.0 + 1.5 * beds.g * smoothstep(0.25, 0.7, length(ground.slope));
    return mix(hue, vec3(2.4, 1.8, 1.3), smoothstep(0.15, 0.7, pale)) * exp(0.9 * beds.g);
}
#endif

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
    float steep = length(ground.slope) + 0.14 * near.g + 0.16 * fine.g;
    float pixel = dFdx(ground.place.x), rib = 0.0;
#if defined(MAP) && !defined(DRAPED)
    rib = carve_gullies(ground, place + 6.0 * fine.rg + 30.0 * near.gr, 0.7 + 0.3 * max(ground.bare, 1.0 - ground.forest));
    ground.ridge = clamp(ground.ridge + 0.55 * rib, -1.0, 1.0);
    steep += 0.16 * rib;
#endif
    float above_trees = ground.height - tree_line + 200.0 * ragged;
    float alpine = smoothstep(-50.0, 450.0, above_trees);
    vec3 dryness = exp(vec3(0.62, 0.26, 0.25) * (broad.g * 0.8 + near.g * 0.8 + fine.r * 0.45 + 0.5 * ground.ridge));
    vec3 stone = PALETTE.stone * exp(0.6 * near.r + PALETTE.stone_hues * broad.g);
#ifdef BIOME_DESERT
    stone = desert_stone(ground, noise);
#else
    stone = mix(stone, sandstone(ground.height + 6.0 * near.b), ground.strata);
#endif

    Surface surface = grass;
    surface.albedo *= dryness * PALETTE.grass;
    // Tussocks and lush hollows, and thin turf wherever it is steep or high.
    surface.albedo *= mix(vec3(1.0), vec3(0.58, 0.74, 0.62), smoothstep(0.05, 0.4, fine.g + 0.6 * near.r - 0.5 * ground.ridge));
    float thin = 0.8 * smoothstep(0.2, 0.7, 0.7 * steep + 0.8 * fine.r + 0.4 * near.g);
    lay(surface, heath, dryness * PALETTE.turf, max(thin, smoothstep(-100.0, 260.0, above_trees)));
#ifdef BIOME_DESERT
    // Sand, stained by the rock that it came from, with patches of dry grass and of gravel.
    vec3 stain = mix(vec3(0.8, 0.56, 0.5), stone * vec3(0.42, 0.45, 0.55), 0.4) * exp(0.35 * near.r + 0.25 * fine.r);
    lay(surface, heath, dryness * PALETTE.turf, 0.8);
    lay(surface, sand, stain, 0.5 + 0.42 * smoothstep(-0.3, 0.3, near.g + 0.6 * fine.g + 0.4 * ground.ridge - ground.forest));
    lay(surface, scree, stone * 0.62, 0.85 * smoothstep(0.25, 0.6, steep + 0.3 * fine.r));
#elif defined(BIOME_TROPICAL)
    // Red earth shows where crests have washed bare.
    lay(surface, soil, PALETTE.earth, 0.9 * smoothstep(0.45, 0.9, 0.6 * ground.ridge + 0.6 * min(steep, 0.7) + 0.7 * near.r + 0.5 * fine.r));
#elif defined(BIOME_ARCTIC)
    // Pale lichen, and the rust of dwarf shrubs.
    lay(surface, heath, vec3(1.0, 1.15, 1.9), 0.7 * smoothstep(0.1, 0.5, fine.r + 0.6 * near.g + 0.4 * ground.ridge));
    lay(surface, heath, vec3(0.7, 0.38, 0.4), 0.6 * smoothstep(0.1, 0.4, fine.g - 0.7 * near.r));
#endif
    farm(surface, ground, grass, soil, near.r + fine.g);
#ifndef BIOME_DESERT
    lay(surface, heath, dryness * vec3(1.0, 0.8, 0.72), smoothstep(0.25, 0.75, ground.strata + 0.5 * fine.g + 0.3 * near.r));
#endif

    float loose = max(alpine * 0.75 - 0.9 * ground.ridge * smoothstep(-350.0, 100.0, above_trees), 0.7 * ground.strata);
    float outcrop = 0.0;
    lay(surface, scree, stone * 0.88, smoothstep(0.0, 0.22, loose + 0.55 * steep + 0.25 * fine.r - 0.82));
    float wooded = max(smoothstep(0.25, 0.7, ground.forest + 0.3 * fine.g), smoothstep(0.45, 0.75, ground.hedge) * 0.85);
#if defined(MAP) || !defined(BIOME_TEMPERATE)
    float town = max(ground.town, 0.0), sandy = max(-ground.ice, 0.0), earthy = max(-ground.town, 0.0);
    float fray = 0.45 * fine.g + 0.3 * fine.r + 0.2 * rib;
    float stony = smoothstep(0.3, 0.7, ground.bare - town + fray * smoothstep(0.0, 0.2, ground.bare)) * step(ground.crop, 0.05);
    // Bare ground is loose stones and slabs. A face's side view would smear on gentle slopes.
    Surface slabs = layer(ROCK, place, 1.0);
    lay(rock, slabs, vec3(1.0), 1.0 - smoothstep(0.45, 0.8, length(ground.slope)));
    Surface stones = scree;
    stones.albedo *= 0.62 * exp(0.7 * fine.b + 0.5 * fine.r);
    lay(stones, slabs, vec3(RULES.rock_shade), smoothstep(-0.1, 0.2, RULES.slabs + 0.5 * rib + 0.7 * fine.g + 0.5 * near.r + 0.3 * ground.ridge));
    lay(surface, stones, stone, stony);
    // Turf holds on in the hollows between.
    lay(surface, heath, dryness * PALETTE.turf * 0.8, stony * RULES.turf
        * smoothstep(0.1, 0.35, -fine.g - 0.7 * near.g - 0.4 * rib - 0.4 * steep + 0.1));
    outcrop = 0.25 * stony * (1.0 - sandy - earthy);
#ifdef BIOME_TROPICAL
    earthy = max(earthy, stony * (1.0 - smoothstep(0.9, 1.6, steep)));
    outcrop = -0.55;  // ferns cling to all but the sheerest walls
#elif defined(BIOME_DESERT)
    outcrop += 0.25;
#endif
    lay(surface, soil, PALETTE.earth * exp(0.5 * near.g), smoothstep(0.25, 0.75, earthy + 0.5 * fray));
    lay(surface, sand, vec3(0.92, 0.86, 0.82) * exp(0.3 * near.g), smoothstep(0.25, 0.75, sandy + 0.5 * fray));

    // Sedge, with dark pools.
    float marsh = smoothstep(0.15, 0.6, ground.marsh);
    lay(surface, grass, dryness * vec3(0.85, 0.68, 0.75), marsh);
    lay(surface, soil, vec3(0.12, 0.26, 0.55), marsh * smoothstep(0.15, 0.3, fine.g + 0.5 * near.r));

    // Bushes, and the trees of open woodland, which plants stand in for only nearby.
    Surface foliage = heath;
    foliage.albedo *= PALETTE.bushes / vec3(0.2, 0.18, 0.075);
    vec2 spotted = place + 5.0 * fine.gr;  // or rows would show
    float bushes = clamp(ground.scrub * (1.7 + 1.6 * fine.g - 0.8 * rib), 0.0, 1.0);
    lay(surface, foliage, dryness, min(stipple(spotted, 4.0, 0.8 * bushes, pixel) + 0.8 * smoothstep(0.35, 0.8, ground.scrub + 0.3 * fine.g) * RULES.thickets, 1.0));
#ifdef BIOME_DESERT
    float trees = clamp(ground.forest * (2.2 + 2.5 * fine.g - 1.2 * rib), 0.0, 1.0);
    lay(surface, foliage, vec3(0.42, 0.55, 0.42), max(stipple(spotted, 8.0, trees, pixel), stipple(spotted.yx, 16.0, 0.7 * trees * trees, pixel)));
    // Trees stand up, so from afar they hide more ground than they cover.
    lay(surface, foliage, vec3(0.45, 0.62, 0.42), 0.5 * trees * smoothstep(3.0, 14.0, pixel));
    wooded = smoothstep(0.5, 1.05, ground.forest + 0.5 * fine.g - 0.2 * rib);
#endif
    if (has_towns) lay_town(surface, sand, ground.place + 60.0 * textureLod(variation, ground.place / 8192.0, 3.0).rg, town, pixel);
#endif
    vec3 leaves = dryness * PALETTE.wood;
#ifdef MAP
    // Dark conifers take over towards the tree line, as they do in vegetation.py.
    leaves *= mix(vec3(1.0), vec3(0.56, 0.62, 0.8), RULES.conifers * smoothstep(-680.0, -260.0, above_trees + 200.0 * near.g));
#endif
    lay_wood(surface, ground, place, noise, leaves, wooded);
    lay(surface, rock, stone * (RULES.rock_shade + 0.3 * ground.strata) * (1.0 + 0.35 * rib),
        smoothstep(0.95, 1.08, steep + outcrop + (0.05 + 0.6 * ground.ridge) * alpine + 0.2 * ground.strata - 0.7 * wooded));

    // Snow lies longest in gullies and on slopes that face north.
    float snowy = (ground.height - snow_line + 180.0 * ragged - 260.0 * ground.ridge - 170.0 * ground.slope.y) / 420.0;
#ifdef MAP
    snowy = max(snowy, 2.2 * ground.ice - 1.0 + 0.6 * fray);
#endif
    lay_snow(surface, ground, place, noise, snowy, steep);
    lay_road(surface, ground, noise, grass, sand);
    lay_shore(surface, ground, noise, sand, scree);
    return surface;
}
