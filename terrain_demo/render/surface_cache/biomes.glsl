// What differs between the biomes' ground. pages.py defines BIOME_ with the biome's name, and MAP for a map.

// Factors on the layers' own colours.
struct Palette {
    vec3 grass, turf;  // `turf` is the thin grass of steep and high ground
    vec3 wood, earth;
    vec3 stone, stone_hues;  // the second is how far each channel wanders
    vec3 bushes;  // not a factor but an albedo
};

struct Rules {
    float rock_shade;  // a factor on the rock layer, against scree
    float cliffs;  // added to the slope that bares the rock
    float slabs;  // from -1 to 1: whether bare ground is loose stones or solid rock
    float turf;  // 0 to 1: how much grows in the hollows of bare ground
    float thickets;  // 0 to 1: how far dense scrub hides the ground
    float conifers;  // 0 to 1: how much woods darken towards the tree line
};

#if defined(BIOME_ALPINE)
const Palette PALETTE = Palette(vec3(1.0, 0.98, 0.9), vec3(0.62, 0.72, 0.6), vec3(0.95, 0.92, 0.85),
    vec3(0.9, 1.1, 1.4), vec3(1.0, 1.1, 1.2), vec3(0.16, 0.12, 0.0), vec3(0.028, 0.048, 0.02));
const Rules RULES = Rules(0.85, 0.0, 0.0, 0.7, 1.0, 1.0);
#elif defined(BIOME_DESERT)
const Palette PALETTE = Palette(vec3(1.5, 1.05, 1.5), vec3(1.05, 0.95, 1.05), vec3(1.05, 0.74, 0.9),
    vec3(1.9, 1.4, 1.25), vec3(1.0), vec3(0.0), vec3(0.075, 0.085, 0.048));  // its stone is `desert_stone`
const Rules RULES = Rules(1.0, 0.25, 0.6, 0.25, 0.25, 0.0);
#elif defined(BIOME_TROPICAL)
const Palette PALETTE = Palette(vec3(0.82, 1.0, 0.62), vec3(0.42, 0.74, 0.36), vec3(1.1, 1.25, 0.7),
    vec3(1.15, 0.72, 0.55), vec3(0.72, 0.6, 0.5), vec3(0.3, 0.12, 0.0), vec3(0.035, 0.085, 0.016));
const Rules RULES = Rules(0.6, -0.7, 0.0, 0.8, 1.0, 0.0);
#elif defined(BIOME_ARCTIC)
const Palette PALETTE = Palette(vec3(1.15, 0.78, 1.25), vec3(0.7, 0.6, 0.66), vec3(0.8, 0.68, 0.8),
    vec3(0.6, 0.8, 1.2), vec3(0.64, 0.71, 0.76), vec3(0.16, 0.12, 0.0), vec3(0.075, 0.05, 0.025));
const Rules RULES = Rules(0.85, 0.0, -0.1, 0.8, 1.0, 1.0);
#elif defined(BIOME_BARREN)
const Palette PALETTE = Palette(vec3(1.0), vec3(1.0), vec3(1.0),
    vec3(0.9, 1.4, 2.5), vec3(1.0, 1.08, 1.14), vec3(0.16, 0.12, 0.0), vec3(0.1));
const Rules RULES = Rules(0.7, 0.0, -0.45, 0.0, 0.0, 0.0);
#elif defined(MAP)
const Palette PALETTE = Palette(vec3(1.08, 0.97, 1.05), vec3(0.58, 0.62, 0.62), vec3(1.2, 1.12, 0.85),
    vec3(1.05, 1.1, 1.1), vec3(0.88, 1.0, 1.04), vec3(0.16, 0.12, 0.0), vec3(0.028, 0.052, 0.02));
const Rules RULES = Rules(0.8, 0.0, -0.1, 0.6, 1.0, 1.0);
#else
const Palette PALETTE = Palette(vec3(1.08, 0.97, 1.05), vec3(0.66, 0.76, 0.66), vec3(1.2, 1.12, 0.85),
    vec3(1.05, 1.1, 1.1), vec3(0.86, 0.89, 0.94), vec3(0.3, 0.12, 0.0), vec3(0.028, 0.052, 0.02));
const Rules RULES = Rules(0.55, 0.0, 0.0, 0.0, 1.0, 1.0);
#endif
