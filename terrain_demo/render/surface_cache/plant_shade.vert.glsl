// A soft spot on a page for each plant: the sky that its crown hides.
#include "quad.glsl"

uniform vec2 page_extent;

in vec4 plant;  // metres east and north of the page's corner, size, and species
out vec2 in_spot;

void main() {
    in_spot = quad_corner() * 2.0 - 1.0;
    int species = int(plant.w);
    float radius = plant.z * (species == SPRUCE || species == FIR ? 0.27 : species == BUSH ? 0.7 : 0.5);
    gl_Position = vec4((plant.xy + in_spot * radius) / page_extent * 2.0 - 1.0, 0.0, 1.0);
}
