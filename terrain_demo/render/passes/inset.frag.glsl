// An inset picture, slightly transparent. It borrows the glyph atlas's texture unit.
uniform sampler2D glyphs;

in vec2 uv;
out vec4 pixel;

void main() {
    pixel = vec4(texture(glyphs, uv).rgb, 0.94);
}
