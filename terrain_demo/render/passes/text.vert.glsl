// A rectangle on screen for each glyph or solid box.
#include "quad.glsl"

uniform vec2 screen_size, cell_size;

in vec4 box;  // left, top, width and height in pixels
in float glyph, probe;
in vec4 colour;

out vec2 in_atlas;
flat out vec4 ink;
flat out int masked_by;

void main() {
    vec2 corner = quad_corner();
    gl_Position = vec4(((box.xy + corner * box.zw) / screen_size * 2.0 - 1.0) * vec2(1, -1), 0.0, 1.0);
    // A glyph is copied pixel for pixel from the corner of its cell. A larger box stretches the solid cell.
    vec2 in_cell = mix(vec2(0.001), vec2(0.999), corner) * min(box.zw, cell_size);
    in_atlas = vec2(int(glyph) % ATLAS_SIDE, int(glyph) / ATLAS_SIDE) * cell_size + in_cell;
    ink = colour / 255.0;
    masked_by = int(probe);
}
