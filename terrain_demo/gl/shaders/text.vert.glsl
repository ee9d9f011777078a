uniform vec2 screen_size;
uniform float cell_size;

in vec4 box;  // left, top, width and height in pixels
in float glyph;
in vec4 colour;

out vec2 in_atlas;
flat out vec4 ink;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1));

void main() {
    vec2 corner = CORNERS[gl_VertexID];
    gl_Position = vec4(((box.xy + corner * box.zw) / screen_size * 2.0 - 1.0) * vec2(1, -1), 0.0, 1.0);
    in_atlas = (corner + vec2(glyph, 0.0)) * cell_size;
    ink = colour;
}
