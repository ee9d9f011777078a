// Two soft spots on a page for each plant: its crown's shadow, and the ambient occlusion at its foot.
#include "frame.glsl"

uniform vec2 page_extent;

in vec4 plant;  // metres east and north of the page's corner, size, and species
out vec2 in_spot;
flat out vec4 darkest;

const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1));

void main() {
    in_spot = CORNERS[gl_VertexID % 6];
    int species = int(plant.w);
    bool is_conifer = species == SPRUCE || species == FIR;
    float radius = plant.z * (is_conifer ? 0.22 : species == BUSH ? 0.6 : 0.42);
    vec2 away = -normalize(sun.xy + 1e-6), place = plant.xy;
    if (gl_VertexID < 6) {
        float cast_length = plant.z * min(length(sun.xy) / max(sun.z, 0.01), 2.4);
        place += away * (0.52 * cast_length + in_spot.x * length(vec2(radius, 0.5 * cast_length)));
        place += vec2(-away.y, away.x) * in_spot.y * radius * (is_conifer ? 1.0 - 0.5 * in_spot.x : 1.0);
        darkest = vec4(0.08, 1.0, 1.0, 1.0);
    } else {
        place += in_spot * radius;
        darkest = vec4(1.0, 0.6, 1.0, 1.0);
    }
    gl_Position = vec4(place / page_extent * 2.0 - 1.0, 0.0, 1.0);
}
