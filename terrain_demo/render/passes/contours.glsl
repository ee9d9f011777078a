// Contours, worked out for each pixel from the heights of the tile's page (see page_heights.py).
#include "surface.glsl"

uniform sampler2DArray page_heights;

const float PAGE_TEXELS = PAGE_CELLS + 2.0 * PAGE_BORDER;
const float THIN_LINE = 0.95, INDEX_LINE = 1.9, CASING = 1.0;  // pixels wide, in a picture of 720 rows
const vec3 PALE_INK = vec3(0.92, 0.88, 0.74), DARK_INK = vec3(0.4, 0.33, 0.28);  // square roots of albedos
// Lines lie this far under their level, in intervals. Surveys have plains at round heights, and a line must
// run round one, not all over it.
const float UNDER_LEVEL = 0.004;

// The height in metres at a place in texels, and its gradient. A GPU's own filter has only eight bits.
vec3 height_and_gradient(vec2 place, int first_row) {
    vec2 corner = floor(place - 0.5), part = place - 0.5 - corner;
    ivec3 at = ivec3(corner.x, int(corner.y) + first_row, page_slot + 0.5);
    vec2 west = vec2(texelFetch(page_heights, at, 0).r, texelFetch(page_heights, at + ivec3(0, 1, 0), 0).r);
    vec2 rise = vec2(texelFetch(page_heights, at + ivec3(1, 0, 0), 0).r,
        texelFetch(page_heights, at + ivec3(1, 1, 0), 0).r) - west;
    vec2 along = west + rise * part.x;
    return vec3(along.x + (along.y - along.x) * part.y, mix(rise.x, rise.y, part.y), along.y - along.x);
}

// How much of a pixel lies under the nearest line at a whole number, and how much under the line with its casing.
// Lines fade as they crowd together.
vec2 line_cover(float height, float change, float width, float scale) {
    float apart = 1.0 / change, off = abs(height - round(height)) * apart, drawn = max(width * scale, 1.0);
    float room = smoothstep(2.0, 5.5, apart / drawn);
    vec2 reach = 0.5 * drawn + 0.5 + vec2(0.0, CASING * scale);
    return clamp(reach - off, 0.0, 1.0) * sqrt(width * scale / drawn) * room;
}

// The opacity at this pixel of the contours, and of their casing.
vec2 contour_cover() {
    vec2 place = page_uv.xy * PAGE_TEXELS, across = dFdx(place), down = dFdy(place);
    // As the page does, the heights fade into the parent's before it takes over.
    vec3 ground = mix(height_and_gradient(place, 0),
        height_and_gradient(0.5 * place, int(PAGE_TEXELS)) * vec3(1.0, 0.5, 0.5), clamp(page_uv.z, 0.0, 1.0));
    // The mesh is a little off the ground, so this pixel's ray would meet the ground itself sooner or later. From
    // above, that is at the page's height. From the side it is at the mesh's, and lines on a far face lie straight.
    vec2 texel = (abs(dFdx(position.xy)) + abs(dFdy(position.xy))) / (abs(across) + abs(down) + 1e-12);
    float fall = max(-position.z, 0.0), rise = max(dot(ground.yz, position.xy / (texel + 1e-12)), 0.0);
    float off_ground = ground.x - eye_height - position.z;
    float sideways = rise / (fall + rise + 0.02 * length(position));
    // Where a cell is many pixels wide, the page is smooth and the mesh has facets, which the lines are not to follow.
    sideways *= 1.0 - smoothstep(4.0, 20.0, min(cell.x, cell.y) * focal / length(position));
    float height = (ground.x - sideways * off_ground) / contour_interval + UNDER_LEVEL;
    vec2 steps = mix(ground.yz * mat2(across, down), vec2(dFdx(position.z), dFdy(position.z)), sideways);
    // Intervals in a pixel. Float32 cannot place a line on ground that changes by less than this floor.
    float change = max(length(steps) / contour_interval, 1e-7 * (abs(height) + 1.0));
    // Widths follow the picture's shorter side, down to where thin and heavy lines would look alike.
    float scale = max(focal * min(length(view_right), length(view_up)) / 360.0, 0.75);
    return max(0.74 * line_cover(height, change, THIN_LINE, scale),
        0.95 * line_cover(height / INDEX_EVERY, change / INDEX_EVERY, INDEX_LINE, scale));
}

// An albedo under the contours. They are blended as the eye sees it, so that their edges look smooth.
vec3 with_contours(vec3 albedo, vec2 cover) {
    vec3 root = sqrt(albedo);
#ifdef COLOUR_SCALE
    // Dark ink, as on a map, but for the darkest colours.
    root = mix(root, mix(0.35 + root, root * DARK_INK, smoothstep(0.035, 0.05, luminance(albedo))), cover.x);
#else
    // Real ground is mottled, and no one ink shows on all of it. On pale ground the casing does the work.
    float paleness = smoothstep(0.2, 0.5, luminance(root));
    root = mix(root * mix(vec3(1.0), DARK_INK, 0.7 * cover.y * paleness), PALE_INK, cover.x * (0.8 + 0.3 * paleness));
#endif
    return root * root;
}
