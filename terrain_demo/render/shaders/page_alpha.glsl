// A page's alpha says what kind of surface a texel is. Values between these blend two kinds.
const float SUNLIT_WATER = 0.0, SHADED_WATER = 0.12;
const float SMOOTH_GROUND = 0.3;  // glossy and in the sun; on a draped map, the user's image
const float SOFT_GROUND = 0.5, HARD_GROUND = 1.0;  // these get the detail texture's grass and rock
