// An inset picture, slightly transparent. It borrows the glyph atlas's texture unit.
uniform sampler2D glyphs;

in vec2 uv;
out vec4 pixel;

void main() {
    pixel = texture(glyphs, uv) * vec4(1, 1, 1, 0.94);
}
