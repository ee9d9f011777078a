// A vertex of a tile's mesh or of its skirt, placed relative to the eye, with its place in the tile's page.
#define VERTEX
#include "surroundings.glsl"

in uvec2 place;
in float height;
in uint tag;  // lod/ground_mesh.py packs it

layout(std140) uniform PageTable { uvec4 page_table[MAX_TILES / 4]; };  // lod/selection.py fills it

invariant gl_Position;  // water is drawn again over the same triangles
out vec3 position;
out vec3 page_uv;  // z runs from 0 to 1 as the parent's page comes to take over
flat out float page_slot;

void main() {
    vec2 cells = vec2(ivec2(place - eye_sample)) - eye_fraction;
    position = vec3(cells * cell, height - eye_height);

    // A skirt hangs at least a pixel, to back the pinholes where a vertex meets an edge. Seen edge on,
    // it must lean out a little too.
    uint skirt = tag >> HEM_SHIFT;
    float distance = length(position);
    float drop = min(skirt_slope * distance, skirt_limit) + distance / focal;
    vec2 outward = vec2(float(skirt == 2u) - float(skirt == 4u), float(skirt == 3u) - float(skirt == 1u));
    float lean = max(0.015 * distance - abs(dot(outward, position.xy)), 0.0) / focal;
    position += skirt == 0u ? vec3(0.0) : vec3(outward * lean, -drop);
    gl_Position = clip_matrix * vec4(position, 1.0);
#ifdef BOUNDED
    gl_ClipDistance[0] = map_end.x - cells.x + 0.001;
    gl_ClipDistance[1] = map_end.y - cells.y + 0.001;
#endif

    uint node = tag & (1u << NODE_BITS) - 1u, page = page_table[node >> 2][node & 3u];
    uint span = 2u << (page >> PAGE_LEVEL_SHIFT);
    // A page's far edges are where the next page starts, so there the vertex's own flags decide.
    uvec2 far_edge = uvec2(tag >> EAST_BIT, tag >> NORTH_BIT) & 1u;
    vec2 in_page = vec2((place - far_edge & span - 1u) + far_edge) / float(span);
    page_uv.xy = (in_page * PAGE_CELLS + PAGE_BORDER) / (PAGE_CELLS + 2.0 * PAGE_BORDER);
    // This is 0 at 1.5 times the page range, and 1 at twice it, where the parent stops splitting.
    page_uv.z = 2.0 * distance / (page_range * float(span) * sqrt(cell.x * cell.y)) - 3.0;
    page_slot = float(page & (1u << PAGE_LEVEL_SHIFT) - 1u);
    pass_surroundings(position);
}
