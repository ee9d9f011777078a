// A page is two layers of the surface cache's array. The first holds the square root of the albedo, and in
// alpha the kind of surface. The second holds the normal's x and y, the open sky, and what grows there.
// On water it holds the current, and in alpha the nearness of the shore.

// The kinds. Values between these blend two.
const float WATER = 0.0;
// SMOOTH_GROUND, which Python declares, lies between. It is glossy; on a draped map it is the user's image.
const float SOFT_GROUND = 0.5, HARD_GROUND = 1.0;  // these get the detail texture's grass and rock

// A current's length is up to this where a river is calm, and rises to 1 in rapids.
const float CALM_CURRENT = 0.56;

float wetness_of(float kind) {
    return 1.0 - smoothstep(WATER + 0.04, SMOOTH_GROUND - 0.02, kind);
}

// Treetops and grass share a channel. Each runs from 0 to 1.
float packed_growth(float canopy, float sward) {
    return 0.5 + 0.5 * (canopy - sward);
}

float canopy_of(float growth) {
    return max(2.0 * growth - 1.0, 0.0);
}

float sward_of(float growth) {
    return max(1.0 - 2.0 * growth, 0.0);
}

// On water that channel runs from 0, far out, to 1 at the shore. There it matches bare ground, so that nothing
// seems to grow where the two are blended.
float packed_shore(float shore) {
    return 0.5 * shore;
}

float shore_of(float growth) {
    return min(2.0 * growth, 1.0);
}
