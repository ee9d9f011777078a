// Patterns on a grid of square cells. A cell's size is a power of two, so that they repeat as pages' places do.

// Four random numbers from 0 to 1, for a cell of a grid that has `count` cells to the period.
vec4 cell_hash(vec2 cell, float count) {
    uvec2 at = uvec2(ivec2(cell) & (int(count) - 1));
    uint bits = at.x * 0x9E3779B1u + at.y * 0x85EBCA77u + uint(count);
    bits = (bits ^ bits >> 16u) * 0x7FEB352Du;  // as `lattice_hash` in terrain/procedural/noise.py
    bits = (bits ^ bits >> 15u) * 0x846CA68Bu;
    return vec4(uvec4(bits ^ bits >> 16u) >> uvec4(0u, 8u, 16u, 24u) & 255u) / 255.0;
}

// How much of a pixel, `pixel` metres wide, is under round spots that stand in `density` of the cells.
float stipple(vec2 place, float size, float density, float pixel) {
    vec2 at = place / size;
    vec4 random = cell_hash(floor(at), PAGE_PERIOD / size);
    float radius = 0.22 + 0.2 * random.z, blur = 0.5 * pixel / size + 0.03;
    float away = distance(fract(at), mix(vec2(radius), vec2(1.0 - radius), random.xy));
    float spot = step(random.w, density) * (1.0 - smoothstep(radius - blur, radius + blur, away));
    // They blend into their mean from afar. Close up they fade, since real plants stand there.
    return mix(spot, 0.33 * density, smoothstep(0.35, 0.9, pixel / size)) * mix(0.3, 1.0, smoothstep(0.5, 3.0, pixel));
}
