// The ground that maps and the other biomes have, and temperate endless land has not: desert, bare rock and scrub.
#include "layers.glsl"
#include "biomes.glsl"
#include "cells.glsl"

// What `cover` has sampled and worked out at one texel.
struct Samples {
    Surface grass, heath, scree, sand, soil;
    Variation noise;
    vec2 place;  // warped
    float pixel;  // its width in metres
    float steep, rib;  // the slope, with noise; and from -1 in a made-up gully to 1 between two
    float fray;  // noise for borders
    vec3 dryness, stone;  // tints
};

#ifdef BIOME_DESERT
// The tint of a desert's rock: formations hundreds of metres thick, from red to cream, each of thinner beds.
// The harder beds stand out as ledges.
vec3 desert_stone(inout Ground ground, Variation noise) {
    float level = ground.height + 50.0 * noise.broad.b + 5.0 * noise.near.b;
    vec3 beds = texture(variation, vec2(level / 1500.0, 0.37), -0.7).rgb * 2.0 - 1.0;
    float pale = sin(level / 260.0 - 0.6) * 0.55 + sin(level / 61.0) * 0.15 + 0.7 * beds.r;
    vec3 hue = mix(vec3(1.35, 0.56, 0.34), vec3(2.0, 0.98, 0.58), smoothstep(-0.75, -0.15, pale));
#ifndef DRAPED
    ground.slope *= 1.0 + 1.5 * beds.g * smoothstep(0.25, 0.7, length(ground.slope));
#endif
    return mix(hue, vec3(2.4, 1.8, 1.3), smoothstep(0.15, 0.7, pale)) * exp(0.9 * beds.g);
}
#endif

// Turn grassland into the biome's own open ground.
void lay_open_ground(inout Surface surface, Ground ground, Samples here) {
    vec3 near = here.noise.near, fine = here.noise.fine;
#if defined(BIOME_DESERT)
    // Sand, stained by the rock that it came from, with patches of dry grass and of gravel.
    vec3 stain = mix(vec3(0.8, 0.56, 0.5), here.stone * vec3(0.42, 0.45, 0.55), 0.4) * exp(0.35 * near.r + 0.25 * fine.r);
    lay(surface, here.heath, here.dryness * PALETTE.turf, 0.8);
    lay(surface, here.sand, stain, 0.5 + 0.42 * smoothstep(-0.3, 0.3, near.g + 0.6 * fine.g + 0.4 * ground.ridge - ground.forest));
    lay(surface, here.scree, here.stone * 0.62, 0.85 * smoothstep(0.25, 0.6, here.steep + 0.3 * fine.r));
#elif defined(BIOME_TROPICAL)
    // Red earth shows where crests have washed bare.
    float washed = 0.5 * ground.ridge + 0.3 * here.rib + 0.5 * min(here.steep, 0.7) + 0.6 * near.r + 0.5 * fine.r;
    lay(surface, here.soil, PALETTE.earth, 0.9 * smoothstep(0.55, 0.85, washed + 0.9 * here.noise.broad.r));
#elif defined(BIOME_ARCTIC)
    // Pale lichen, and the rust of dwarf shrubs.
    lay(surface, here.heath, vec3(1.0, 1.15, 1.9), 0.7 * smoothstep(0.1, 0.5, fine.r + 0.6 * near.g + 0.4 * ground.ridge));
    lay(surface, here.heath, vec3(0.7, 0.38, 0.4), 0.6 * smoothstep(0.1, 0.4, fine.g - 0.7 * near.r));
#endif
}

// Lay stones, slabs, earth and sand where nothing grows. Return how much more readily cliffs show there.
float lay_bare_ground(inout Surface surface, Ground ground, Samples here, Surface slabs) {
    vec3 near = here.noise.near, fine = here.noise.fine;
    float sandy = max(-ground.ice, 0.0), earthy = max(-ground.town, 0.0), unpaved = ground.bare - max(ground.town, 0.0);
    float stony = smoothstep(0.3, 0.7, unpaved + here.fray * smoothstep(0.0, 0.2, ground.bare)) * step(ground.crop, 0.05);
    Surface stones = here.scree;
    stones.albedo *= 0.62 * exp(0.7 * fine.b + 0.5 * fine.r);
    float solid = RULES.slabs + 0.5 * here.rib + 0.7 * fine.g + 0.5 * near.r + 0.3 * ground.ridge;
    lay(stones, slabs, vec3(RULES.rock_shade), smoothstep(-0.1, 0.2, solid));
    lay(surface, stones, here.stone, stony);
    // Turf holds on in the hollows between.
    float hollow = smoothstep(0.1, 0.35, -fine.g - 0.7 * near.g - 0.4 * here.rib - 0.4 * here.steep);
    lay(surface, here.heath, here.dryness * PALETTE.turf * 0.8, stony * RULES.turf * hollow);
    float outcrop = RULES.cliffs + 0.25 * stony * (1.0 - sandy - earthy);
#ifdef BIOME_TROPICAL
    earthy = max(earthy, stony * (1.0 - smoothstep(0.9, 1.6, here.steep)));  // rock soon rots here
#endif
    lay(surface, here.soil, PALETTE.earth * exp(0.5 * near.g), smoothstep(0.25, 0.75, earthy + 0.5 * here.fray));
    lay(surface, here.sand, vec3(0.92, 0.86, 0.82) * exp(0.3 * near.g), smoothstep(0.25, 0.75, sandy + 0.5 * here.fray));
    return outcrop;
}

// Sedge, with pools of dark mud.
void lay_marsh(inout Surface surface, Ground ground, Samples here) {
    float marsh = smoothstep(0.15, 0.6, ground.marsh);
    lay(surface, here.grass, here.dryness * vec3(0.85, 0.68, 0.75), marsh);
    lay(surface, here.soil, vec3(0.12, 0.26, 0.55), marsh * smoothstep(0.15, 0.3, here.noise.fine.g + 0.5 * here.noise.near.r));
}

// Bushes, and the trees of a desert's open woodland, for the distances at which no plants are drawn.
void lay_scrub(inout Surface surface, Ground ground, Samples here) {
    vec3 fine = here.noise.fine;
    Surface foliage = here.heath;
    foliage.albedo *= PALETTE.bushes / vec3(0.2, 0.18, 0.075);  // the second is the heath's own mean
    vec2 place = here.place + 5.0 * fine.gr;  // or rows would show
    float bushes = stipple(place, 4.0, clamp(ground.scrub * (1.4 + 1.3 * fine.g - 0.6 * here.rib), 0.0, 0.8), here.pixel);
    float thicket = 0.8 * RULES.thickets * smoothstep(0.35, 0.8, ground.scrub + 0.3 * fine.g);
    lay(surface, foliage, here.dryness, min(bushes + thicket, 1.0));
#ifdef BIOME_DESERT
    float trees = clamp(ground.forest * (2.2 + 2.5 * fine.g - 1.2 * here.rib), 0.0, 1.0);
    float crowns = max(stipple(place, 8.0, trees, here.pixel), stipple(place.yx, 16.0, 0.7 * trees * trees, here.pixel));
    // Trees stand up, so from afar they hide more ground than they cover.
    lay(surface, foliage, vec3(0.43, 0.58, 0.42), mix(crowns, 1.0, 0.5 * trees * smoothstep(3.0, 14.0, here.pixel)));
#endif
}
