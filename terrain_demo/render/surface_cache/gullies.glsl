// Gullies and ribs that are finer than a map's samples, for its pages' normals and material. No height changes.
//
// Each octave is stripes that run down the slope, blended between the corners of a grid as in Gabor noise
// (Lagae et al., "Procedural Noise using Sparse Gabor Convolution", 2009). An octave sees the slope that the
// coarser ones left, so small gullies branch off large ones. It fades before the texels are too coarse for it.
#include "layers.glsl"
#include "cells.glsl"

uniform float gully_width;  // metres between the widest; a power of two
uniform float gully_depth;  // 0 to 1: none on a map that is fine enough to have its own

#ifdef SIMPLE
const int GULLY_OCTAVES = 3;
#else
const int GULLY_OCTAVES = 5;
#endif

// The cosine and sine of the phase of stripes `width` apart, which lie across the unit vector `along`.
vec2 stripes(vec2 place, vec2 along, float width) {
    float size = 2.0 * width;
    vec2 cell = floor(place / size), within = place / size - cell, fade = smoothstep(0.0, 1.0, within), sum = vec2(0.0);
    for (int corner = 0; corner < 4; corner++) {
        vec2 offset = vec2(corner & 1, corner >> 1), weight = mix(1.0 - fade, fade, offset);
        vec4 random = cell_hash(cell + offset, PAGE_PERIOD / size);
        float phase = 6.2832 * (dot(within - offset, along) * (1.3 + random.y) + random.x);
        sum += weight.x * weight.y * (0.35 + random.z) * vec2(cos(phase), sin(phase));
    }
    return sum;
}

// Add gullies to the ground's slope, and return from -1 in their beds to 1 on the ribs between them.
float carve_gullies(inout Ground ground, vec2 place) {
    float rib = 0.0, width = gully_width, weight = 1.0, steep = length(ground.slope);
    float strength = gully_depth * smoothstep(0.06, 0.55, steep) * (1.0 - smoothstep(-1.5, 0.0, ground.depth))
        * (1.0 - 0.3 * ground.forest);
    for (int octave = 0; octave < GULLY_OCTAVES; octave++) {
        if (ground.texel > 0.5 * width || gully_depth == 0.0) break;
        float shown = strength * weight * (1.0 - smoothstep(0.2 * width, 0.5 * width, ground.texel));
        vec2 along = normalize(vec2(-ground.slope.y, ground.slope.x) + 1e-6);
        vec2 wave = stripes(place, along, width);
        // Flanks are nearly flat, and meet in a crease.
        ground.slope -= along * (0.4 * shown * (0.6 + 0.5 * steep) * wave.y / (abs(wave.y) + 0.3));
        rib += 0.6 * shown * wave.x;
        width *= 0.5;
        weight *= 0.88;
    }
    return clamp(rib, -1.0, 1.0);
}
