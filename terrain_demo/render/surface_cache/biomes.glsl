// Each biome's colours, as factors on the layers' own. pages.py defines BIOME_ and the biome's name.
struct Palette {
    vec3 grass, turf;  // `turf` is the thin grass of steep and high ground
    vec3 wood, stone, earth;
    vec3 bushes;  // an albedo
};

#if defined(BIOME_ALPINE)
const Palette PALETTE = Palette(vec3(1.0, 0.98, 0.9), vec3(0.62, 0.72, 0.6), vec3(0.72, 0.74, 0.78),
    vec3(1.0, 1.1, 1.22), vec3(0.9, 1.1, 1.4), vec3(0.028, 0.048, 0.02));
#elif defined(BIOME_DESERT)
const Palette PALETTE = Palette(vec3(1.5, 1.05, 1.5), vec3(1.05, 0.95, 1.05), vec3(1.05, 0.74, 0.9),
    vec3(1.5, 0.9, 0.55), vec3(1.9, 1.4, 1.25), vec3(0.075, 0.085, 0.048));
#elif defined(BIOME_TROPICAL)
const Palette PALETTE = Palette(vec3(0.82, 1.05, 0.62), vec3(0.42, 0.78, 0.36), vec3(1.1, 1.3, 0.7),
    vec3(0.72, 0.56, 0.46), vec3(1.35, 0.85, 0.62), vec3(0.035, 0.085, 0.016));
#elif defined(BIOME_ARCTIC)
const Palette PALETTE = Palette(vec3(1.15, 0.78, 1.25), vec3(0.7, 0.6, 0.66), vec3(0.8, 0.68, 0.8),
    vec3(0.62, 0.7, 0.78), vec3(0.6, 0.8, 1.2), vec3(0.075, 0.05, 0.025));
#elif defined(BIOME_BARREN)
const Palette PALETTE = Palette(vec3(1.0), vec3(1.0), vec3(1.0), vec3(0.76, 0.83, 0.92), vec3(0.9, 1.4, 2.5),
    vec3(0.1));
#elif defined(MAP)
const Palette PALETTE = Palette(vec3(1.08, 0.97, 1.05), vec3(0.62, 0.7, 0.66), vec3(1.2, 1.12, 0.85),
    vec3(0.88, 1.0, 1.06), vec3(1.05, 1.1, 1.1), vec3(0.028, 0.052, 0.02));
#else
const Palette PALETTE = Palette(vec3(1.08, 0.97, 1.05), vec3(0.66, 0.76, 0.66), vec3(1.2, 1.12, 0.85),
    vec3(0.86, 0.89, 0.94), vec3(1.05, 1.1, 1.1), vec3(0.028, 0.052, 0.02));
#endif

#if defined(BIOME_DESERT)
const float ROCK_SHADE = 1.0, THICKETS = 0.25, CONIFERS = 0.0, SLABS = 0.6;
#elif defined(BIOME_TROPICAL)
const float ROCK_SHADE = 0.6, THICKETS = 1.0, CONIFERS = 0.0, SLABS = 0.0;
#elif defined(MAP)
const float ROCK_SHADE = 0.85, THICKETS = 1.0, CONIFERS = 1.0, SLABS = 0.0;
#else
const float ROCK_SHADE = 0.55, THICKETS = 1.0, CONIFERS = 1.0, SLABS = 0.0;
#endif
#ifdef MAP
const vec3 STONE_HUES = vec3(0.16, 0.12, 0.0);
#else
const vec3 STONE_HUES = vec3(0.3, 0.12, 0.0);
#endif
