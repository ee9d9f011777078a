// A corner of a plant's impostor: a quad that faces a viewer, with the atlas picture nearest that angle.
in uint tag;  // lod/plant_mesh.py packs it

const vec2 CELLS = vec2(6.0, 8.0);  // the atlas has a column for each species, and a row for each elevation

struct Impostor {
    vec3 corner;  // from the plant's middle, in heights
    vec2 uv;
    vec3 right, up;  // the axes of its normal map
};

uint field(int shift, int bits) {
    return tag >> shift & (1u << bits) - 1u;
}

float fraction(int shift, int bits) {
    return float(field(shift, bits)) / float((1 << bits) - 1);
}

float plant_size() {
    return fraction(SIZE_SHIFT, SIZE_BITS) * MAX_PLANT_HEIGHT;
}

// Half the width of the species' quad, in heights. A tight quad has fewer empty pixels to shade.
float half_width() {
    int species = int(field(SPECIES_SHIFT, SPECIES_BITS));
    return species == SPRUCE ? 0.24 : species == FIR || species == BIRCH ? 0.31 : species == BEECH ? 0.42 : 0.53;
}

Impostor impostor(vec3 to_viewer) {
    to_viewer.z = max(to_viewer.z, 0.0);
    vec3 right = normalize(vec3(-to_viewer.y, to_viewer.x + 1e-6, 0.0)), up = cross(normalize(to_viewer + 1e-9), right);
    // Each plant changes atlas row at an angle of its own, so that a wood never changes all at once.
    float elevation = to_viewer.z * (5.3 + 1.9 * to_viewer.z * to_viewer.z * to_viewer.z);
    float view = min(floor(elevation + 0.25 + 0.5 * fract(fraction(TINT_SHIFT, TINT_BITS) * 7.0)), 7.0);
    vec2 corner = (vec2(tag & 1u, tag >> 1 & 1u) * 2.0 - 1.0) * vec2(half_width(), 0.53);
    float flip = field(TINT_SHIFT, 1) == 0u ? 1.0 : -1.0;
    vec2 uv = (vec2(field(SPECIES_SHIFT, SPECIES_BITS), 7.0 - view) + 0.5 + corner * vec2(flip, 1.0) / 1.1) / CELLS;
    return Impostor(right * corner.x + up * corner.y, uv, right * flip, up);
}
