// The parts of the ground that are drawn in detail close up: woods, snow, roads and shores.
#include "layers.glsl"

void lay_wood(inout Surface surface, Ground ground, vec2 place, Variation noise, vec3 tint, float amount) {
    lay(surface, layer(FOREST, place, 1.0), tint, amount);
}

// `snowy` is 0 at the snow line, and 1 well above it. Snow slides off cliffs.
void lay_snow(inout Surface surface, Ground ground, vec2 place, Variation noise, float snowy, float steep) {
    lay(surface, layer(SNOW, place, 0.0), vec3(0.74, 0.78, 0.86), smoothstep(0.0, 0.1, min(snowy, 1.05) - max(steep - 0.3, 0.0) * 0.8));
}

void lay_road(inout Surface surface, Ground ground, Variation noise, Surface grass, Surface sand) {
    lay(surface, sand, vec3(0.8), smoothstep(0.42, 0.58, ground.road + 0.12 * noise.fine.r));
    lay(surface, grass, vec3(1.5, 1.2, 1.2), 0.6 * smoothstep(0.86, 0.97, ground.road + 0.15 * noise.fine.g));
}

void lay_shore(inout Surface surface, Ground ground, Variation noise, Surface sand, Surface scree) {
    float beach = smoothstep(-1.0, -0.6, ground.depth + 0.9 * noise.near.g + 0.4 * noise.fine.g);
    lay(surface, sand, vec3(0.72 - 0.3 * smoothstep(-0.3, 0.0, ground.depth)), max(beach, step(0.0, ground.depth)));
}
