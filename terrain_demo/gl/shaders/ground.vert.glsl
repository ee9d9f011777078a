#include "frame.glsl"
#include "air.glsl"

in uvec2 place;
in float height;
in uint tag;  // meshing.py packs it

out vec3 position;
out vec2 page_uv;
out float air;
flat out vec2 page;  // its slot, and the distance at which its parent's takes over

const float PAGE_CELLS = 128.0, PAGE_BORDER = 4.0;

void main() {
    vec2 cells = vec2(ivec2(place - eye_sample)) - eye_fraction;
    position = vec3(cells * cell, height - eye_height);

    // A skirt hangs at least a pixel, and leans out, to back the pinholes where a vertex meets an edge.
    uint skirt = tag >> 19;
    float distance = length(position);
    float drop = min(skirt_slope * distance, skirt_limit) + distance / focal;
    vec2 outward = vec2(float(skirt == 2u) - float(skirt == 4u), float(skirt == 3u) - float(skirt == 1u));
    position += skirt == 0u ? vec3(0.0) : vec3(outward * 0.1 * distance / focal, -drop);
    gl_Position = clip_matrix * vec4(position, 1.0);
#ifdef BOUNDED
    gl_ClipDistance[0] = map_end.x - cells.x + 0.001;
    gl_ClipDistance[1] = map_end.y - cells.y + 0.001;
#endif

    uint span = 2u << (tag >> 12 & 31u);
    vec2 in_page = vec2(place & (span - 1u)) / float(span) + vec2(uvec2(tag >> 17, tag >> 18) & 1u);
    page_uv = (in_page * PAGE_CELLS + PAGE_BORDER) / (PAGE_CELLS + 2.0 * PAGE_BORDER);
    page = vec2(float(tag & 4095u), 2.0 * page_reach * float(span) * sqrt(cell.x * cell.y));
    air = air_between(position);
}
